import type { ActivePack } from '../../src/packs/active.js';
import { fill } from '../../src/packs/fill.js';
import { AdapterError } from '../../src/util/errors.js';
import { asObject, valueAt } from '../../src/util/json.js';
import type { AbilityContext, WriteContext } from '../../src/writes/context.js';
import type { RecordId } from '../../src/writes/record-type.js';
import { COMPANION_ROUTE, hasCompanion } from '../support/companion.js';
import { LARGEST_PAGE } from '../support/paging.js';
import { can } from '../support/rest.js';

export const SEO_FIELDS = ['title', 'description'] as const;
const COMPANION_SEO = `${COMPANION_ROUTE}/seo`;
const MOST_PAGES_LISTED = 20;

/** An empty value is not stored, and the plugin generates one. */
export type Seo = Record<(typeof SEO_FIELDS)[number], string>;
export type SeoPack = ActivePack & { readonly seo: NonNullable<ActivePack['seo']> };

export const seoPackIn = (packs: readonly ActivePack[]): SeoPack | undefined =>
  packs.findLast((pack): pack is SeoPack => pack.seo !== undefined);

/** The site's SEO plugin. Throws if an administrator has switched it off for agents. */
export function requireSeoPack({ site, caller }: AbilityContext): SeoPack {
  const pack = seoPackIn(site.packs);
  if (pack && !caller.isPluginOff(pack)) return pack;
  throw new AdapterError('ability_hidden', `${pack?.name ?? 'The SEO plugin'} is switched off.`, {
    hint: 'Only the person who runs the site can change that.',
  });
}

/** The companion knows only the shipped packs, so another one is always read through its own routes. */
const usesCompanion = ({ seo, detect }: SeoPack, context: AbilityContext): boolean =>
  hasCompanion(context, 'seo') && Boolean(seo.meta ?? seo.table) && detect.php !== undefined;

/** Whether a read gives the text that visitors get, in place of what is stored. */
export const readsShownText = (pack: SeoPack, context: AbilityContext): boolean =>
  pack.seo.shown === true && !usesCompanion(pack, context);

export async function readSeo(id: RecordId, pack: SeoPack, context: AbilityContext): Promise<Seo> {
  const known = usesCompanion(pack, context) && (await readWithCompanion([id], context)).get(Number(id));
  if (known) return known;
  const parts = pack.seo.read.map(async ({ route, query, values, defaults = {} }) => {
    const { body } = await context.rest.request({ route, query: asObject(fill(query, { id })) });
    return SEO_FIELDS.flatMap((field) => {
      const [value, usual] = [values[field], defaults[field]].map((path) => path && textAt(body, path));
      return values[field] ? [[field, value === usual ? '' : value]] : [];
    });
  });
  return { title: '', description: '', ...Object.fromEntries((await Promise.all(parts)).flat()) };
}

/** The stored values of those posts that can be read many at a time. Undefined if the plugin has no way to do that. */
export async function readManySeo(
  ids: readonly RecordId[],
  postType: string,
  pack: SeoPack,
  context: AbilityContext,
): Promise<ReadonlyMap<number, Seo> | undefined> {
  if (usesCompanion(pack, context)) return readWithCompanion(ids, context);
  const { list } = pack.seo;
  if (!list || !can(context, list.capability)) return undefined;
  const found = new Map<number, Seo>();
  for (let page = 1; page <= MOST_PAGES_LISTED && !ids.every((id) => found.has(Number(id))); page++) {
    const query = { ...asObject(fill(list.query, { type: postType })), page, per_page: LARGEST_PAGE };
    const items = Object.values(
      valueAt((await context.rest.request({ route: list.route, query })).body, list.items) ?? [],
    );
    for (const item of items)
      found.set(Number(asObject(item).id), {
        title: textAt(item, list.values.title),
        description: textAt(item, list.values.description),
      });
    if (items.length < LARGEST_PAGE) break;
  }
  return found;
}

export const isWritable = ({ seo: { write } }: SeoPack, context: AbilityContext): boolean =>
  !write.capability || can(context, write.capability) || hasCompanion(context, 'seo');

export async function writeSeo(
  id: RecordId,
  values: Partial<Seo>,
  { seo }: SeoPack,
  context: WriteContext,
): Promise<void> {
  const { route, body, capability } = seo.write;
  const request =
    capability && !can(context, capability)
      ? { route: `${COMPANION_SEO}/${id}`, body: values }
      : { route, body: fill(body, { id, ...values }) };
  await context.rest.request({ ...request, method: 'POST' });
}

async function readWithCompanion(
  ids: readonly RecordId[],
  { rest }: AbilityContext,
): Promise<Map<number, Seo>> {
  const pages = Array.from({ length: Math.ceil(ids.length / LARGEST_PAGE) }, async (_, page) => {
    const include = ids.slice(page * LARGEST_PAGE, (page + 1) * LARGEST_PAGE).join();
    return Object.values((await rest.request({ route: COMPANION_SEO, query: { include } })).body ?? []);
  });
  return new Map(
    (await Promise.all(pages)).flat().map(({ id, title, description }) => [id, { title, description }]),
  );
}

const textAt = (body: unknown, path: string): string => String(valueAt(body, path) ?? '');
