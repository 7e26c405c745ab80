import { asObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import type { ValueKind } from '../documents/format.js';
import { MEDIA_FILES } from '../records/media.js';
import { MENU_ITEMS } from '../records/menus.js';
import { postRecords } from '../records/posts/index.js';
import { SETTINGS } from '../records/settings.js';
import { type Place, sitePartsOf, unlessRefused } from '../records/site-parts.js';
import { TEMPLATE_PARTS, TEMPLATES } from '../records/templates.js';
import { WIDGETS } from '../records/widgets.js';
import { can } from '../support/rest.js';
import type { SiteModel } from '../support/site-model.js';
import { mayRead } from '../support/type-groups.js';
import { kindOfValue } from './attributes.js';
import { PostSearch, type SearchTerms } from './post-search.js';

/** The records that may hold a text, and what could not be searched. */
export async function findCandidates(
  model: SiteModel,
  terms: SearchTerms,
  context: AbilityContext,
): Promise<{ candidates: StoredRecord[]; notSearched: string[] }> {
  const closed: string[] = [];
  const search = new PostSearch(model, terms, context);
  const lists = placesOf(model, search, context).map(async ([type, load]) => {
    const records = mayRead(type, context) ? await load().catch(unlessRefused) : undefined;
    if (!records) closed.push(type.label);
    return records ?? [];
  });
  const candidates = (await Promise.all(lists)).flat();
  const ownOnly = model.postTypes.filter(({ editing }) => editing && !can(context, editing.othersCapability));
  const opaque = candidates.filter(({ type, details }) => type === WIDGETS && !asObject(details).isOpen);
  const notSearched = [
    closed.length > 0 && `what this caller may not edit: ${closed.sort().join(', ')}`,
    ownOnly.length > 0 && `other people's items of the types ${ownOnly.map(({ slug }) => slug).join(', ')}`,
    opaque.length > 0 && `widgets that hide their settings: ${opaque.map(({ id }) => id).join(', ')}`,
    ...search.notSearched(),
  ];
  return { candidates, notSearched: notSearched.filter((line) => line !== false) };
}

function placesOf(model: SiteModel, search: PostSearch, context: AbilityContext): Place[] {
  return [
    ...model.postTypes.map((type): Place => [postRecords(model, type.slug), () => search.posts(type)]),
    [MEDIA_FILES, () => search.files()],
    ...sitePartsOf(context),
  ];
}

/** What a field outside the record's document holds. */
export function kindOfField({ type, fields }: StoredRecord, field: string): ValueKind {
  if (type === SETTINGS) return field === 'title' || field === 'description' ? 'plain' : 'setting';
  if (type === WIDGETS && field.includes('.'))
    return kindOfValue(field.split('.'), String(fields[field]), false);
  if (type === MENU_ITEMS && field === 'url' && fields.type === 'custom') return 'address';
  if (type === TEMPLATES || type === TEMPLATE_PARTS || (type === MEDIA_FILES && field === 'title'))
    return 'setting';
  return /^(title|excerpt|caption|description|attr_title)$/.test(field) ? 'html' : 'setting';
}
