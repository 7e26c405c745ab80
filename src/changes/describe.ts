import { type Change, type ChangeStep, fieldChangesOf } from '../catalog/change.js';
import { diffOfTargets } from '../plans/diff.js';

export function stateOf({ undoable, undoneBy }: Change): 'undone' | 'can be undone' | 'cannot be undone' {
  return undoneBy ? 'undone' : undoable ? 'can be undone' : 'cannot be undone';
}

/** Such as `50 done, 25 unknown`. Empty for a change of one step that is done. */
export function countsOf({ counts }: Change): string {
  const parts = Object.entries(counts).map(([status, count]) => `${count} ${status}`);
  return parts.join() === '1 done' ? '' : parts.join(', ');
}

/** Of what was created, only the fields that hold something. */
export function diffOfStep(step: ChangeStep): string {
  const changes = fieldChangesOf(step).filter(
    ({ before, after }) => before !== undefined || (after && String(after) !== ''),
  );
  return diffOfTargets([{ ...step, changes }]);
}
