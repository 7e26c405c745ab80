import { type FieldChange, nameTarget, type Target } from '../catalog/change.js';
import { unifiedDiff } from '../util/diff.js';

/** A unified diff for people. Where there are several targets, each field is named with its own. */
export function diffOfTargets(
  targets: readonly (Target & { readonly changes: readonly FieldChange[] })[],
): string {
  return unifiedDiff(
    targets.flatMap((target) =>
      target.changes.map(({ field, before, after }) => ({
        field: targets.length > 1 ? `${nameTarget(target)}: ${field}` : field,
        before: asText(before),
        after: asText(after),
      })),
    ),
  );
}

function asText(value: unknown): string {
  return typeof value === 'string'
    ? value
    : value === undefined || value === null
      ? ''
      : JSON.stringify(value);
}
