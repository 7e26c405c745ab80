import type { Ability } from '../../catalog/ability.js';
import { isContainer, parseJson } from '../../schema/json.js';
import { asObject, type JsonObject } from '../../util/json.js';
import { type Edit, isAddition, isPluginTable, isWholeItem } from './edits.js';
import type { Run } from './model.js';
import { createdNoun, singularWords } from './purpose.js';

/** Something that one of the plugin's own abilities has made. */
export interface Item {
  readonly creator: Ability;
  readonly creation: Run;
  /** Words for what it is, from the name of its ID, its table or post type, and its creator. */
  readonly nouns: readonly string[];
  readonly id: number | string | undefined;
  /** What was sent to make it, and what came back. */
  readonly fields: Readonly<JsonObject>;
  /** Its row, or its entry in a stored list. */
  readonly record: Edit | undefined;
  /** Its data says that it is a draft, private or not yet approved. */
  readonly isUnpublished: boolean;
}

export const UNPUBLISHED = /^(draft|private|pending|hidden|unpublished|unapproved|internal)$/;
export const APPROVED = /^(approved|confirmed|accepted|verified|publish(ed)?)$/;
/** Names of flags that hide an item when they are on, and of those that hide it when they are off. */
export const HIDES = /^_?(is_?)?(private|hidden|draft|internal|confidential)$/i;
export const SHOWS = /^_?(is_?|comment_)?(public|published|approved|visible)$/i;

export function itemFrom(creator: Ability, creation: Run): Item {
  const input = asObject(creation.input);
  const result = parseJson(creation.answer);
  const returned = [result, ...Object.values(asObject(result))]
    .flatMap((each) => Object.entries(asObject(each)))
    .filter(([, value]) => !isContainer(value));
  const added = creation.edits.filter(isAddition);
  const records = added.filter(isWholeItem);
  // A plugin may also add a line to its log, which holds less of the input.
  const record = records.toSorted((a, b) => sharedValues(b, input) - sharedValues(a, input))[0];
  const stored = asObject(record?.after);
  const isNew = (key: string) => !Object.hasOwn(input, key);
  const [idName = '', returnedId] =
    [/^id$/i, /(?<!user|author)(_id|Id)$/, /^(key|uuid|slug|code|ref|reference)$/].flatMap((pattern) =>
      returned.filter(([key, value]) => value && isNew(key) && pattern.test(key)),
    )[0] ?? [];
  const id = [returnedId, result, stored.id, stored.ID, stored.comment_ID, record?.path.at(-1)].find(isId);
  const store = record && (record.row.name || record.row.table);
  const nouns = [idName.replace(/_?id$/i, ''), store].map(
    (name) => name && singularWords(`x/${name}`).at(-1),
  );
  return {
    creator,
    creation,
    nouns: [createdNoun(creator), ...nouns].filter((noun): noun is string => Boolean(noun)),
    id,
    fields: { ...stored, ...input, ...Object.fromEntries(returned.toReversed()) },
    record,
    isUnpublished: Object.entries(stored).concat(added.flatMap(asMetaField)).some(hidesItem),
  };
}

const isId = (value: unknown): value is number | string =>
  Boolean(value) && (typeof value === 'number' || typeof value === 'string');

function sharedValues({ after }: Edit, input: JsonObject): number {
  const stored = JSON.stringify(after);
  return Object.values(input).filter((value) => typeof value === 'string' && stored.includes(value)).length;
}

const asMetaField = ({ row }: Edit): [string, unknown][] =>
  row.table === 'wp_postmeta' ? [[row.name, row.after?.meta_value]] : [];

function hidesItem([key, value]: [string, unknown]): boolean {
  if (/^(post_)?status$|visibility$/.test(key)) return UNPUBLISHED.test(String(value));
  const isOn = /^(1|true|yes)$/.test(String(value));
  return HIDES.test(key) ? isOn : SHOWS.test(key) && !isOn;
}

/** The input that makes another such item, with texts of its own. */
export const inputLike = ({ creation }: Item, tag: number): unknown =>
  JSON.parse(JSON.stringify(creation.input ?? {}).replace(/(sample|reader)\d+/g, `$1${tag}`));

/** The item was made with the other's ID, as a reply is with that of its ticket. */
export const isChildOf = (parent: Item, { fields }: Item): boolean =>
  Object.entries(fields).some(
    ([name, value]) => String(value) === String(parent.id) && itemsNamedBy(`x/${name}`, [parent]).length > 0,
  );

export const postTypeOf = ({ record }: Item): string | undefined =>
  record?.row.table === 'wp_posts' ? record.row.name : undefined;

export const postIdOf = (item: Item): number[] =>
  postTypeOf(item) ? [Number(item.record?.row.after?.ID)] : [];

export const pluginTableOf = ({ record }: Item): string[] =>
  record && isPluginTable(record.row.table) ? [record.row.table] : [];

/** The items that a name mentions. The one for its last word comes first, so `ticket_reply` is a reply. */
export function itemsNamedBy(name: string, items: readonly Item[]): Item[] {
  const words = singularWords(name).toReversed();
  return [...new Set(words.flatMap((word) => items.filter(({ nouns }) => nouns.includes(word))))];
}
