import { isDeepStrictEqual } from 'node:util';
import { dataOf } from './bookkeeping.js';
import type { Row, Tables } from './database.js';

/** A row that was added (no `before`), deleted (no `after`) or changed. */
export interface Difference {
  table: string;
  key: string;
  before?: Row;
  after?: Row;
}

const MADE_AGAIN = /^(nav_menu_item|wp_template|wp_template_part)$/;
/** A password, and the key in a link to reset it. */
const PASSWORD = /^user_(pass|activation_key)$/;
const SHOWN_LENGTH = 70;

export function differences(before: Tables, after: Tables): Difference[] {
  return Object.keys({ ...before, ...after }).flatMap((table) => {
    if (isDeepStrictEqual(before[table], after[table])) return [];
    const [old, now] = [rowsByKey(table, before), rowsByKey(table, after)];
    return [...new Set([...old.keys(), ...now.keys()])]
      .map((key) => ({ table, key, before: old.get(key), after: now.get(key) }))
      .filter((each) => JSON.stringify(each.before) !== JSON.stringify(each.after));
  });
}

/** Options and custom fields are found by name, so a row that is stored again under a new id is the same row. */
function rowsByKey(table: string, tables: Tables): Map<string, Row> {
  const { key = [], rows = [] } = tables[table] ?? {};
  const found = new Map<string, Row>();
  const isOfRevision = (row: Row) =>
    table === 'wp_postmeta' &&
    tables.wp_posts.rows.some(({ ID, post_type }) => ID === row.post_id && post_type === 'revision');
  for (const row of rows.flatMap((each) => dataOf(table, each) ?? [])) {
    if (isOfRevision(row)) continue;
    const isNamed = 'meta_key' in row || 'option_name' in row;
    if (isNamed) for (const column of key) delete row[column];
    const columns =
      isNamed || key.length === 0 ? Object.keys(row).filter((name) => !/_value$|^autoload$/.test(name)) : key;
    let name = columns.map((column) => row[column]).join(' ');
    while (found.has(name)) name += '+';
    found.set(name, row);
  }
  return found;
}

/** What still differs after an undo. By design, it trashes what was created, and gives a deleted menu link or template a new id. */
export function leftAfterUndo(before: Tables, after: Tables): Difference[] {
  let left = differences(before, withOldIds(before, after));
  const isTrashed = (row: Row) => [row.post_status, row.status, row.comment_approved].includes('trash');
  let gone = left.filter(({ before, after }) => !before && after && isTrashed(after));
  // New rows that refer to a trashed row go with it, and so do the new rows that refer to those.
  while (gone.length > 0) {
    const ids = new Set(gone.map(({ key }) => key));
    const refersToGone = (row: Row) =>
      Object.entries(row).some(([column, id]) => /_id$|parent$/i.test(column) && ids.has(String(id)));
    left = left.filter((each) => !gone.includes(each));
    gone = left.filter(({ before, after }) => !before && after && refersToGone(after));
  }
  return left;
}

function withOldIds(before: Tables, after: Tables): Tables {
  const postsOnlyIn = (one: Tables, other: Tables) =>
    one.wp_posts.rows.filter(
      (row) => MADE_AGAIN.test(String(row.post_type)) && !other.wp_posts.rows.some(({ ID }) => ID === row.ID),
    );
  const [deleted, made] = [postsOnlyIn(before, after), postsOnlyIn(after, before)];
  if (made.length === 0) return after;
  const renumbered = structuredClone(after);
  for (const post of made) {
    const old = deleted.find((each) => each.post_title === post.post_title);
    if (!old) continue;
    // WordPress notes on a new copy of a template that it came from the theme.
    const { wp_postmeta: meta } = renumbered;
    meta.rows = meta.rows.filter((row) => row.post_id !== post.ID || row.meta_key !== 'origin');
    const { ID, guid, post_name, post_date, post_date_gmt, post_author } = old;
    for (const row of Object.values(renumbered).flatMap(({ rows }) => rows)) {
      if (row.ID === post.ID && 'post_type' in row)
        Object.assign(row, { ID, guid, post_name, post_date, post_date_gmt, post_author });
      for (const column of ['post_id', 'object_id']) if (row[column] === post.ID) row[column] = ID;
      // A link to an address names itself as its object.
      if (row.meta_key === '_menu_item_object_id' && row.meta_value === String(post.ID))
        row.meta_value = String(ID);
    }
  }
  return renumbered;
}

export function isOnlyPassword({ before, after }: Difference): boolean {
  if (!before || !after) return false;
  return Object.keys(before).every((column) => PASSWORD.test(column) || before[column] === after[column]);
}

/** Whether the row was deleted, or one of its values was emptied. */
export function isLoss({ before, after }: Difference): boolean {
  if (!before) return false;
  return !after || Object.keys(before).some((column) => before[column] && (after[column] ?? '') === '');
}

export function describeDifference({ table, key, before, after }: Difference): string {
  if (!before || !after) {
    const values = Object.values(before ?? after ?? {}).filter(Boolean);
    return `${table} ${key}: ${before ? 'deleted' : 'added'} (${values.join(', ').slice(0, SHOWN_LENGTH).replace(/\s+/g, ' ')})`;
  }
  const changes = Object.keys({ ...before, ...after })
    .filter((column) => before[column] !== after[column])
    .map((column) => `${column} ${fromFirstDifference(String(before[column]), String(after[column]))}`);
  return `${table} ${key}: ${changes.join('; ')}`;
}

function fromFirstDifference(old: string, now: string): string {
  let same = 0;
  while (same < old.length && old[same] === now[same]) same++;
  const start = Math.max(0, same - SHOWN_LENGTH / 2);
  return [old, now].map((text) => JSON.stringify(text.slice(start, start + SHOWN_LENGTH))).join(' became ');
}
