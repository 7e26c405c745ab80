import { isContainer } from '../../schema/json.js';
import { groupBy } from '../../util/group-by.js';
import { asObject, canonicalJson, type JsonObject } from '../../util/json.js';
import { oneLine } from '../../util/text.js';
import type { Location } from '../lint/model.js';

/** A row that differs, as class-database-watch.php reports it. */
export interface RowChange {
  readonly table: string;
  /** The option, the meta key or the post type. */
  readonly name: string;
  readonly before: JsonObject | null;
  readonly after: JsonObject | null;
  /** For a row that is part of a post, the author of that post. */
  readonly post_author: unknown;
  /** It is a post of a type that visitors can view. */
  readonly is_public: boolean;
}

/** One thing that a run added, changed or removed: a row, a column, or a part of a serialised value. */
export interface Edit {
  readonly row: RowChange;
  /** The keys that lead to it within the row. Empty for the whole row. */
  readonly path: readonly string[];
  /** Undefined for something new. */
  readonly before: unknown;
  /** Undefined for something that is gone. */
  readonly after: unknown;
  /** The users that the data names as its owners. */
  readonly owners: readonly number[];
  readonly location: Location | undefined;
}

export const OWNER_KEY =
  /(^|_)(author|user|owner|holder|customer|member|employee|sender|creator|follower|reporter|requester|student|uid)(_?id)?$|(created|added|submitted|posted)_?by$/i;
/** Dates, and Unix times of this century. */
const TIME = /\d{4}-\d\d-\d\d[ T]\d\d:\d\d:\d\d(\.\d+)?|\b[1-3]\d{9}(\.\d+|\d{3})?\b/g;
/** WordPress writes these by itself when a post or a user is saved. */
const INCIDENTAL = /^(cron|fresh_site|user_count|revision|_edit_(last|lock)|_pingme|_encloseme)$/;
const CORE_TABLE = /^wp_(posts|comments|users|terms|options|links|term_\w+|(post|comment|user|term)meta)$/;

export function editsIn(row: RowChange, location: Location | undefined): Edit[] {
  const { table, name, before, after, post_author: author } = row;
  const user = table === 'wp_users' ? (before ?? after)?.ID : undefined;
  const compare = (path: string[], old: unknown, now: unknown, around: readonly number[]): Edit[] => {
    if (canonicalJson([old, old === undefined]) === canonicalJson([now, now === undefined])) return [];
    const named = ownersIn(old ?? now);
    const owners = named.length > 0 ? named : around;
    if (!isContainer(old) || !isContainer(now))
      return [{ row, path, before: old, after: now, owners, location }];
    return pairsOf(old, now).flatMap(([key, a, b]) => compare([...path, key], a, b, owners));
  };
  const owners = [author, user].filter(Boolean).map(Number);
  // A new option or meta value that holds a list is the first item of that list.
  const column = table === 'wp_options' ? 'option_value' : 'meta_value';
  const startsList = !before && name && after && isListOfItems(after[column]);
  return compare(
    [],
    startsList ? { ...after, [column]: {} } : (before ?? undefined),
    after ?? undefined,
    owners,
  );
}

/** Its members are records, or are stored under IDs. */
function isListOfItems(value: unknown): boolean {
  const members = isContainer(value) ? Object.entries(value) : [];
  return members.length > 0 && members.every(([key, member]) => isContainer(member) || Number(key) > 0);
}

function ownersIn(record: unknown): number[] {
  return Object.entries(asObject(record))
    .filter(([key, value]) => OWNER_KEY.test(key) && Number(value) > 0)
    .map(([, value]) => Number(value));
}

/** Members by key. When a list grows or shrinks its positions move, so its members are matched by value. */
function pairsOf(old: object, now: object): [key: string, before: unknown, after: unknown][] {
  if (Array.isArray(old) && Array.isArray(now) && old.length !== now.length) {
    const surplus = (list: unknown[], other: unknown[]) => {
      const unmatched = other.map(canonicalJson);
      return [...list.entries()].filter(([, member]) => {
        const at = unmatched.indexOf(canonicalJson(member));
        return at === -1 || !unmatched.splice(at, 1);
      });
    };
    return [
      ...surplus(old, now).map(([at, member]): [string, unknown, unknown] => [`${at}`, member, undefined]),
      ...surplus(now, old).map(([at, member]): [string, unknown, unknown] => [`${at}`, undefined, member]),
    ];
  }
  const [a, b] = [new Map(Object.entries(old)), new Map(Object.entries(now))];
  return [...new Set([...a.keys(), ...b.keys()])].map((key) => [key, a.get(key), b.get(key)]);
}

export const isAddition = ({ before }: Edit): boolean => before === undefined;

export const isIncidental = ({ row }: Edit): boolean =>
  INCIDENTAL.test(row.name) || row.table === 'wp_term_taxonomy';

export const isLogEntry = (edit: Edit): boolean =>
  isAddition(edit) && /(^|_)(logs?|audit|history|activity)(_|$)/.test(`${edit.row.table}_${edit.row.name}`);

export const isPluginTable = (table: string): boolean => !CORE_TABLE.test(table);

/** Nothing differs but dates and times. */
export function isOnlyTime({ before, after }: Edit): boolean {
  const [old, now] = [before, after].map((value) => JSON.stringify(value)?.replace(TIME, ''));
  return old === now;
}

/** A number that moved, such as the count of free seats. */
export const isCount = ({ before, after }: Edit): boolean =>
  [before, after].every((value) => /^-?[\d.]+$/.test(String(value)));

/** A whole item that was added or removed: a row that is no option or meta value, or an entry of a stored list. */
export function isWholeItem(edit: Edit): boolean {
  const { row, path, before, after } = edit;
  if (isIncidental(edit) || (before !== undefined && after !== undefined)) return false;
  if (path.length > 0) return isContainer(before ?? after);
  return !/^wp_(options|term_relationships)$|meta$/.test(row.table);
}

/** The column, key or option that an edit is about. */
export function fieldOf({ row, path }: Edit): string {
  const last = path.at(-1) ?? '';
  return /^((option|meta)_value)?$/.test(last) ? row.name : last;
}

/** Such as `wp_options (motto), wp_posts (page)`. */
export function tablesOf(edits: readonly Edit[]): string {
  const tables = groupBy(edits, ({ row }) => row.table).map((group) => {
    const names = [...new Set(group.map(({ row }) => row.name))].filter(Boolean);
    return names.length > 0 ? `${group[0].row.table} (${names.join(', ')})` : group[0].row.table;
  });
  return oneLine(tables.join(', '), 200);
}
