import type { Preview } from '../../writes/preview.js';

const BY_RECORDING = 'The site records it, so it can be undone, unless it moves money or deletes files.';

/** What a write destroys, and what its plan and its steps say of themselves. */
export function remarksOf(preview: Preview | undefined): string[] {
  const { steps = [], notes = [] } = preview ?? {};
  const ofSteps = steps.flatMap(({ notes = [], irreversible }) =>
    notes.filter((note) => note !== irreversible),
  );
  return [...new Set([...steps.flatMap(({ losses = [] }) => losses), ...notes, ...ofSteps])];
}

/** What an agent should know before it confirms a write: the remarks, and what cannot be undone. */
export function cautionsOf(preview: Preview | undefined): string[] {
  const onUndo = (preview?.steps ?? []).flatMap(({ action, irreversible, recorded }) =>
    irreversible
      ? [recorded ? BY_RECORDING : action === 'run' ? irreversible : `It cannot be undone. ${irreversible}`]
      : [],
  );
  return [...new Set([...remarksOf(preview), ...onUndo])];
}
