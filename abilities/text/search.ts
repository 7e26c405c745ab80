import { AdapterError } from '../../src/util/errors.js';
import { asStrings, type JsonObject, pickFields } from '../../src/util/json.js';
import { nameTarget } from '../../src/writes/change.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import { builderOf } from '../documents/builders.js';
import { formatOf, readableDocument } from '../documents/formats.js';
import { MENU_ITEMS } from '../records/menus.js';
import { SETTINGS } from '../records/settings.js';
import { isStoredText, STORED_TEXT } from '../records/stored-text.js';
import type { SiteModel } from '../support/site-model.js';
import { plainText } from '../support/text.js';
import { patternOf } from './pattern.js';
import { findCandidates, kindOfField } from './places.js';
import type { TextQuery } from './query.js';
import { type Match, Replacer } from './replacer.js';
import { phrasesFor, searchesFor } from './search-terms.js';
import { kindOfStoredField, searchStoredText } from './stored-search.js';
import { SKIPS, type Skip } from './surroundings.js';

const RECORDS_NAMED = 5;
const ONLY_WITH_COMPANION =
  "custom fields, footnotes, the library's alt texts, settings, terms, comments, and plugins' own data";
const IN_SETTINGS = "It is also in the site's title or tagline, which wp/update-settings changes.";

/** One record that holds the text. */
export interface Hit {
  readonly record: StoredRecord;
  /** Its text fields after replacing. */
  readonly fields: JsonObject;
  readonly matches: readonly Match[];
  readonly skipped: readonly Skip[];
}

export interface Search {
  readonly hits: readonly Hit[];
  /** The members that both abilities add to their results. */
  readonly caveats: { readonly left_alone: string[] | undefined; readonly not_searched: string[] };
}

/** Finds a text across the site, and works out each record with `replacement` in its place. */
export async function searchSite(
  model: SiteModel,
  query: TextQuery,
  replacement: string,
  context: AbilityContext,
): Promise<Search> {
  if (query.find.trim() === '')
    throw new AdapterError('invalid_arguments', 'input.find is only white space.');
  const [inRest, stored, heading] = await Promise.all([
    findCandidates(model, { searches: searchesFor(query.find), phrases: phrasesFor(query.find) }, context),
    searchStoredText(query.find, context),
    context.rest.request({ route: '/', query: { _fields: 'name,description' } }),
  ]);
  const everywhere = [...inRest.candidates, ...withoutBuilderData(stored?.records ?? [], inRest.candidates)];
  const candidates = everywhere.filter(
    (record) => !query.in || isNamed(record, query.in) || query.in.includes(record.type.label),
  );
  const notSearched = [...inRest.notSearched, ...(stored?.notSearched ?? [ONLY_WITH_COMPANION])];
  const siteHost = new URL(context.site.homeUrl).host;
  const titles = new Map(
    inRest.candidates.map(({ type, id, fields }) => [`${type.label} ${id}`, fields.title]),
  );
  // A menu link that shows the title of its post follows that post.
  const inheritsTitle = ({ type, fields: { object, object_id, title } }: StoredRecord) =>
    type === MENU_ITEMS && plainText(titles.get(`${object} ${object_id}`)) === plainText(title);
  const hitsOf = (asked: TextQuery) =>
    Promise.all(
      candidates.map((each) =>
        replaceIn(each, new Replacer(asked, replacement, siteHost), inheritsTitle(each)),
      ),
    );

  const all = await hitsOf(query);
  const inAnyCase =
    query.ignore_case || !/\p{L}/u.test(query.find) ? all : await hitsOf({ ...query, ignore_case: true });
  const line = (reason: string, holds: (hit: Hit, at: number) => boolean) =>
    lineFor(reason, all.filter(holds));
  const hasMoreInAnyCase = ({ matches }: Hit, at: number) =>
    matches.length < Number(inAnyCase[at]?.matches.length);
  const leftAlone = [
    ...Object.entries(SKIPS).map(([skip, why]) => line(why, ({ skipped }) => skipped.includes(skip as Skip))),
    line('in other case, which ignore_case matches', hasMoreInAnyCase),
    !query.in &&
    !candidates.some(({ type }) => type === SETTINGS) &&
    asStrings(heading.body).some((text) => plainText(text).match(patternOf(query)))
      ? [IN_SETTINGS]
      : [],
  ].flat();
  return {
    hits: all.filter(({ matches }) => matches.length > 0),
    caveats: { left_alone: leftAlone.length > 0 ? leftAlone : undefined, not_searched: notSearched },
  };
}

/** Leaves out a builder's data where its page is among `posts`, since the page's own format changes that with more care. */
function withoutBuilderData(stored: readonly StoredRecord[], posts: readonly StoredRecord[]): StoredRecord[] {
  const fieldsById = new Map(
    posts.flatMap((post) => (builderOf(post) ? [[post.id, builderOf(post)?.field]] : [])),
  );
  return stored.map((record) => {
    const own = record.type.name === STORED_TEXT.content.name && fieldsById.get(record.id);
    return own
      ? { ...record, fields: pickFields(record.fields, (_, field) => !`${field}.`.startsWith(`${own}.`)) }
      : record;
  });
}

/** Whether `in` names a record: by its kind and id, or by its id alone. */
export function isNamed({ type, id }: StoredRecord, places: readonly (string | number)[] = []): boolean {
  return places.some((place) =>
    [`${id}`, `${type.label} ${id}`, `${type.label}:${id}`].includes(String(place).trim()),
  );
}

/** One hit for each item. A post's text and its custom fields are separate records. */
export function byItem(hits: readonly Hit[]): Hit[] {
  const items = new Map<string, Hit>();
  for (const hit of hits) {
    const key = `${hit.record.type.label} ${hit.record.id}`;
    const first = items.get(key);
    items.set(key, first ? { ...first, matches: [...first.matches, ...hit.matches] } : hit);
  }
  return [...items.values()];
}

async function replaceIn(record: StoredRecord, replacer: Replacer, keepsTitle: boolean): Promise<Hit> {
  const { replace, matches, skipped } = replacer;
  const inDocument = formatOf(record).fieldsOf(record);
  const replaceField = (field: string, value: string) => {
    if (!isStoredText(record)) return replace(value, kindOfField(record, field));
    const kind = kindOfStoredField(field, value);
    return kind === 'plain' ? replacer.replaceInData(value) : replace(value, kind);
  };
  const fields: JsonObject = {};
  for (const [field, value] of Object.entries(record.fields))
    if (typeof value === 'string' && !inDocument?.includes(field) && !(keepsTitle && field === 'title'))
      fields[field] = replaceField(field, value);
  const document = inDocument && (await readableDocument(record));
  if (inDocument && !document) replace(String(record.fields[inDocument[0]]), 'code');
  document?.rewriteTexts?.(replace);
  return { record, fields: { ...fields, ...document?.serialize() }, matches, skipped };
}

export const lineFor = (reason: string, hits: readonly Hit[]): string[] =>
  hits.length > 0 ? [`It is also ${reason}: ${nameHits(hits, RECORDS_NAMED)}.`] : [];

export function nameHits(hits: readonly Hit[], most: number): string {
  const items = byItem(hits);
  const names = items
    .slice(0, most)
    .map(({ record }) => nameTarget({ ...record, action: 'update', kind: record.type.label }));
  return names.join(', ') + (items.length > most ? ` and ${items.length - most} more` : '');
}
