import type { Preview } from '../../writes/preview.js';

const BY_RECORDING = 'The site records it, so it can be undone, unless it moves money or deletes files.';

/** What to know before confirming a write: what it destroys, what its plan says of itself, and what cannot be undone. */
export function cautionsOf(preview: Preview | undefined): string[] {
  const { steps = [], notes = [] } = preview ?? {};
  const ofSteps = steps.flatMap(({ action, notes = [], irreversible, recorded }) => [
    ...notes.filter((note) => note !== irreversible),
    ...(irreversible
      ? [recorded ? BY_RECORDING : action === 'run' ? irreversible : `It cannot be undone. ${irreversible}`]
      : []),
  ]);
  return [...new Set([...steps.flatMap(({ losses = [] }) => losses), ...notes, ...ofSteps])];
}
