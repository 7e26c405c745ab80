import type { Preview } from '../../plans/preview.js';
import { NO_PLAN } from '../writes/change-steps.js';

/** What to know before confirming a write: what its plan says of itself, and what cannot be undone. */
export function cautionsOf(preview: Preview | undefined): string[] {
  if (!preview) return [NO_PLAN];
  const ofTargets = preview.targets.flatMap(({ notes = [], irreversible }) => [
    ...notes.filter((note) => note !== irreversible),
    ...(irreversible ? [`It cannot be undone. ${irreversible}`] : []),
  ]);
  return [...new Set([...preview.notes, ...ofTargets])];
}
