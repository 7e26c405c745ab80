import type { PlanContext, RecordType, StoredRecord } from '../../src/catalog/plan.js';
import { SiteError } from '../../src/util/errors.js';
import { MEDIA_FILES } from '../records/media.js';
import { ITEMS_ROUTE, MENU_ITEMS } from '../records/menus.js';
import { postRecords } from '../records/posts/index.js';
import { TEMPLATE_PARTS, TEMPLATES } from '../records/templates.js';
import { INACTIVE_AREA, listWidgets, WIDGET_HTML, WIDGETS } from '../records/widgets.js';
import { fetchAll } from '../support/paging.js';
import { can } from '../support/rest.js';
import type { SiteModel } from '../support/site-model.js';
import { mayRead } from '../support/type-groups.js';
import { kindOfValue, type ValueKind } from './attributes.js';
import { PostSearch, type SearchTerms } from './post-search.js';

const NEVER_SEARCHED =
  "custom fields, footnotes, the library's alt texts, settings, terms, comments, and plugins' own data";

/** One kind of record that holds text which visitors see. */
interface Place {
  readonly type: RecordType;
  /** Gives at least those that hold the text. */
  load(): Promise<readonly StoredRecord[]>;
  kindOf(field: string, value: string, record: StoredRecord): ValueKind;
}

export interface Candidate {
  readonly record: StoredRecord;
  readonly texts: readonly { readonly field: string; readonly value: string; readonly kind: ValueKind }[];
}

/** The records that may hold a text, and what could not be searched. */
export async function findCandidates(
  model: SiteModel,
  terms: SearchTerms,
  context: PlanContext,
): Promise<{ candidates: Candidate[]; notSearched: string[] }> {
  const closed: string[] = [];
  const search = new PostSearch(model, terms, context);
  const lists = placesOf(model, search, context).map(async ({ type, load, kindOf }) => {
    const records = mayRead(type, context) ? await load().catch(unlessRefused) : undefined;
    if (!records) closed.push(type.label);
    return (records ?? []).map((record) => ({
      record,
      texts: Object.entries(record.fields).flatMap(([field, value]) =>
        typeof value === 'string' ? [{ field, value, kind: kindOf(field, value, record) }] : [],
      ),
    }));
  });
  const candidates = (await Promise.all(lists)).flat();
  const ownOnly = model.postTypes.filter(({ editing }) => editing && !can(context, editing.othersCapability));
  const opaque = candidates.filter(
    ({ record }) => record.type === WIDGETS && !(record.details as { isOpen: boolean }).isOpen,
  );
  const notSearched = [
    closed.length > 0 && `what this caller may not edit: ${closed.sort().join(', ')}`,
    ownOnly.length > 0 && `other people's items of the types ${ownOnly.map(({ slug }) => slug).join(', ')}`,
    opaque.length > 0 &&
      `widgets that hide their settings: ${opaque.map(({ record }) => record.id).join(', ')}`,
    ...search.notSearched(),
    NEVER_SEARCHED,
  ];
  return { candidates, notSearched: notSearched.filter((line) => line !== false) };
}

function placesOf(model: SiteModel, search: PostSearch, context: PlanContext): Place[] {
  const htmlIn =
    (...fields: string[]) =>
    (field: string): ValueKind =>
      fields.includes(field) ? 'html' : 'setting';
  return [
    ...model.postTypes.map((postType) => ({
      type: postRecords(model, postType.slug),
      load: () => search.posts(postType),
      kindOf: htmlIn('title', 'content', 'excerpt'),
    })),
    {
      type: MEDIA_FILES,
      load: () => search.files(),
      kindOf: htmlIn('caption', 'description'),
    },
    ...[TEMPLATES, TEMPLATE_PARTS].map((type) => ({
      type,
      load: () => type.list(context),
      kindOf: htmlIn('content'),
    })),
    {
      type: MENU_ITEMS,
      load: async () =>
        (await fetchAll(context.rest, MENU_ITEMS.shape, ITEMS_ROUTE, {})).items.map(MENU_ITEMS.toRecord),
      kindOf: (field, _, { fields }) =>
        field === 'url' && fields.type === 'custom'
          ? 'address'
          : htmlIn('title', 'description', 'attr_title')(field),
    },
    {
      type: WIDGETS,
      load: async () => (await listWidgets(context)).filter(({ fields }) => fields.sidebar !== INACTIVE_AREA),
      kindOf: (field, value) =>
        WIDGET_HTML.includes(field)
          ? 'html'
          : field.includes('.')
            ? kindOfValue(field.split('.'), value, false)
            : 'setting',
    },
  ];
}

function unlessRefused(error: unknown): undefined {
  if (error instanceof SiteError && error.fault === 'refused') return undefined;
  throw error;
}
