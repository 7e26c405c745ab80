import { type Edit, isAddition } from './edits.js';
import type { Item } from './items.js';
import { hadEffect, isOk, type Run, type Trial } from './model.js';

/** The edit is to data that names the user as its owner, or that is stored under the user's ID. */
export function isOwn({ row, path, owners, after }: Edit, { userId }: Run): boolean {
  if (userId === 0 || /^wp_(capabilities|user_level)$/.test(row.name)) return false;
  if (owners.length > 0) return owners.includes(userId);
  const id = String(userId);
  return row.table === 'wp_options' && (path.includes(id) || row.name.endsWith(`_${id}`) || after === userId);
}

/** The edit changes or removes data of another user, or adds to their post or profile. */
export const isOthers = (edit: Edit, run: Run): boolean =>
  edit.owners.length > 0 &&
  !edit.owners.includes(run.userId) &&
  (!isAddition(edit) || /meta$|relationships$/.test(edit.row.table));

/** The plugin's abilities that let a user in with their own item of this kind, and not with the administrator's. */
export function ownerChecksOf(item: Item | undefined, trials: readonly Trial[]): Trial[] {
  return trials.filter(({ ability, item: subject, probes: { own } }) => {
    const works = own && isOk(own) && (ability.effect === 'read' || hadEffect(own));
    return works && subject?.creator === item?.creator;
  });
}
