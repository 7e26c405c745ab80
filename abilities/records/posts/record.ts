import { createHash } from 'node:crypto';
import { asObject, canonicalJson, type JsonObject, valueAt } from '../../../src/util/json.js';
import type { RecordType, StoredRecord } from '../../../src/writes/record-type.js';
import { languageOf } from '../../languages/survey.js';
import { instantOf } from '../../support/dates.js';
import { lean } from '../../support/rest.js';
import { boolean, integer, list, type Properties, string } from '../../support/schema.js';
import { type PostType, type SiteModel, taxonomiesOf } from '../../support/site-model.js';
import { readableTitle } from '../../support/text.js';
import { pluginFieldNames, storedPluginFields } from './plugin-fields.js';

/** The fields that hold HTML, which are also those that revisions keep. */
export const TEXT_FIELDS = { title: string(), content: string(), excerpt: string() };

const PLAIN_FIELDS = {
  status: string(),
  slug: string(),
  date: string(),
  author: integer(),
  parent: integer(),
  featured_media: integer(),
  comment_status: string(),
  ping_status: string(),
  sticky: boolean(),
  template: string(),
  format: string(),
  menu_order: integer(),
};

/** Fields that hold a map, of which WordPress saves each key separately, and after the post itself. */
const MAP_FIELDS = ['meta'];
const DETAIL_FIELDS = [
  'id',
  'type',
  'link',
  'modified',
  'date_gmt',
  'content.protected',
  '_links',
  'companion_version',
  'companion_locked_by',
  'companion_language',
];
const VERSION_DIGITS = 9;

export interface PostDetails {
  readonly postType: PostType;
  readonly modified: string;
  /** Digits that tell apart two saves in one second. */
  readonly version: string;
  readonly dateGmt: string;
  /** How many there are. Undefined if its type keeps none. */
  readonly revisions: number | undefined;
  readonly latestRevision: number | undefined;
  /** This user's HTML is not filtered. */
  readonly isUnfiltered: boolean;
  readonly hasPassword: boolean;
  /** Who has it open in the editor. Only the companion tells. */
  readonly lockedBy: string | undefined;
}

export const isUnpublished = (status: unknown): boolean => status === 'draft' || status === 'pending';

export type Post = StoredRecord<PostDetails>;

export function postFields(model: SiteModel, type?: PostType): Properties {
  const taxonomies = type ? taxonomiesOf(model, type) : model.taxonomies;
  const terms = taxonomies.map(({ field }) => [field, list(undefined, integer())]);
  return { ...PLAIN_FIELDS, ...Object.fromEntries(terms), ...TEXT_FIELDS };
}

/** The `_fields` that `toPost` needs. Naming `.raw` spares the site from rendering the text. */
export function fieldsToAsk(model: SiteModel): string[] {
  const stored = Object.keys(postFields(model)).map((field) =>
    field in TEXT_FIELDS ? `${field}.raw` : field,
  );
  const added = new Set(model.postTypes.flatMap((type) => pluginFieldNames(type, 'writable')));
  return [...DETAIL_FIELDS, ...MAP_FIELDS, ...stored, ...added];
}

export function toPost(
  body: unknown,
  type: RecordType<PostDetails>,
  postType: PostType,
  model: SiteModel,
): Post {
  const post = asObject(body);
  const own = Object.entries(lean(post, postFields(model, postType))).map(([field, value]) => [
    field,
    Array.isArray(value) ? value.toSorted((a, b) => a - b) : value,
  ]);
  const fields: JsonObject = Object.fromEntries(own);
  const isUndated =
    isUnpublished(fields.status) &&
    fields.date === post.modified &&
    instantOf(String(post.date_gmt)) <= Date.now();
  const language = model.languages && languageOf(post, model.languages);
  const count = (path: string) => valueAt(post, `_links.${path}`) as number | undefined;
  return {
    type,
    id: Number(post.id),
    title: readableTitle(fields.title),
    link: post.link as string | undefined,
    fields: {
      ...fields,
      ...(language && { language }),
      ...spreadMaps(post),
      ...storedPluginFields(post, postType),
    },
    // A draft that was never given a date gets none back, or it would later be published in the past.
    restoreWith: isUndated ? { date: null } : undefined,
    details: {
      postType,
      modified: String(post.modified),
      version: String(post.companion_version ?? versionOf(fields)),
      dateGmt: String(post.date_gmt),
      revisions: count('version-history.0.count'),
      latestRevision: count('predecessor-version.0.id'),
      isUnfiltered: 'wp:action-unfiltered-html' in asObject(post._links),
      hasPassword: valueAt(post, 'content.protected') === true,
      lockedBy: (post.companion_locked_by as string | null) ?? undefined,
    },
  };
}

/** `{meta: {price: 5}}` as `{'meta.price': 5}`. */
export function spreadMaps(source: JsonObject): JsonObject {
  return Object.fromEntries(
    MAP_FIELDS.flatMap((map) =>
      Object.entries(asObject(source[map])).map(([key, value]) => [`${map}.${key}`, value]),
    ),
  );
}

export const isMapMember = (field: string): boolean => field.includes('.');

/** The reverse of `spreadMaps`, which gives the fields as WordPress takes them. */
export function gatherMaps(fields: JsonObject): JsonObject {
  const gathered: JsonObject = {};
  for (const [field, value] of Object.entries(fields)) {
    const [map = field, ...key] = field.split('.');
    gathered[map] = isMapMember(field) ? { ...asObject(gathered[map]), [key.join('.')]: value } : value;
  }
  return gathered;
}

/** Meta is left out, since plugins change it without a save, as when they count views. */
function versionOf(fields: JsonObject): string {
  const number = createHash('sha256').update(canonicalJson(fields)).digest().readUInt32BE();
  return String(number % 10 ** VERSION_DIGITS).padStart(VERSION_DIGITS, '0');
}
