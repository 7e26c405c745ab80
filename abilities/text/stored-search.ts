import { asObject, type JsonObject } from '../../src/util/json.js';
import { type AbilityContext, halfwayToDeadline } from '../../src/writes/context.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import type { ValueKind } from '../documents/format.js';
import { SETTINGS, SETTINGS_ID } from '../records/settings.js';
import { STORED_TEXT, STORED_TEXT_ROUTE, toStoredText } from '../records/stored-text.js';
import { listThemeSettings } from '../records/theme-settings.js';
import { hasCompanion } from '../support/companion.js';
import { can, unlessMissing } from '../support/rest.js';
import { mayRead } from '../support/type-groups.js';
import { kindOfData } from './attributes.js';
import { searchesFor } from './search-terms.js';

const MOST_ITEMS = 5000;
const NEVER_SEARCHED =
  "comments, users, orders, form entries, logs, stored code, secrets, and plugins' own database tables";

export interface StoredSearch {
  readonly records: readonly StoredRecord[];
  readonly notSearched: readonly string[];
  /** No place was closed to the caller, and none was left out for time. */
  readonly isComplete: boolean;
}

/** Searches meta, options and plugins' own posts. Undefined without the companion, or for a user who is no administrator. */
export async function searchStoredText(
  find: string,
  context: AbilityContext,
): Promise<StoredSearch | undefined> {
  if (!hasCompanion(context, 'stored-text') || !can(context, 'manage_options')) return undefined;
  const [found, settings] = await Promise.all([
    readPages(find, context).catch(unlessMissing),
    mayRead(SETTINGS, context) ? context.records.read(SETTINGS, SETTINGS_ID).catch(unlessMissing) : undefined,
  ]);
  if (!found) return undefined;
  const themeOptions = found.items.some(({ place }) => place === 'option')
    ? await optionsOfTheme(context)
    : [];
  const records = found.items.flatMap((item) => {
    const place = item.place === 'option' && themeOptions.includes(item.id) ? 'theme' : item.place;
    const type = STORED_TEXT[place as keyof typeof STORED_TEXT];
    return type && mayRead(type, context) ? toStoredText(item, type) : [];
  });
  const closed = Object.values(STORED_TEXT).filter(
    (type) =>
      !mayRead(type, context) &&
      (type !== STORED_TEXT.document || context.site.packs.some(({ documents }) => documents)),
  );
  return {
    records: settings ? [...records, settings] : records,
    isComplete: found.isComplete && closed.length === 0,
    notSearched: [
      ...(closed.length > 0
        ? [`stored text that is closed to this caller: ${closed.map(({ label }) => label).join(', ')}`]
        : []),
      ...(found.isComplete
        ? []
        : ['the rest of the custom fields and options, of which too many hold these words for one call']),
      NEVER_SEARCHED,
    ],
  };
}

/** What a field of stored text holds. A match in a setting is reported, since only its name says that it is one. */
export function kindOfStoredField(field: string, value: string): ValueKind {
  if (/^(post\.(title|excerpt)|term\.(name|description))$/.test(field)) return 'html';
  const path = field
    .split('.')
    .slice(1)
    .map((key) => decodeURIComponent(key).replace(/^_+(?!_|\w+__$)|#\d+$/g, ''));
  const kind = kindOfData(path, value);
  return kind === 'setting' ? 'code' : kind;
}

async function readPages(
  find: string,
  context: AbilityContext,
): Promise<{ items: JsonObject[]; isComplete: boolean }> {
  const searches = searchesFor(find).map((search) => search || find.trim());
  const halfTime = halfwayToDeadline(context);
  const items = new Map<string, JsonObject>();
  let cursor: unknown;
  do {
    const page = asObject(
      (await context.rest.request({ route: STORED_TEXT_ROUTE, query: { searches, cursor } })).body,
    );
    for (const item of Object.values(page.items ?? []).map(asObject))
      items.set(`${item.place} ${item.id}`, item);
    cursor = page.next ?? undefined;
  } while (cursor && items.size < MOST_ITEMS && performance.now() < halfTime);
  return { items: [...items.values()], isComplete: !cursor };
}

/** An option need not be named after its theme. The Customizer tells which ones the theme keeps its settings in. */
async function optionsOfTheme(context: AbilityContext): Promise<unknown[]> {
  // If the Customizer fails to load, these count as other options, which change only when they are named.
  const settings = await listThemeSettings(context).catch(() => []);
  return settings.flatMap(({ details }) => (details.place === 'theme' ? (details.option ?? []) : []));
}
