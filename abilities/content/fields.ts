import type { JsonObject } from '../../src/util/json.js';
import { pickFields } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { spreadPluginFields } from '../records/posts/plugin-fields.js';
import { type Post, spreadMaps } from '../records/posts/record.js';
import { seoInput } from '../seo/inputs.js';
import type { Seo } from '../seo/store.js';
import { postEditLink } from '../support/edit-links.js';
import { boolean, choice, id, integer, type Properties, string } from '../support/schema.js';
import { type SiteModel, slugsOf } from '../support/site-model.js';
import { type TermInput, termFields, termInput } from '../support/term-ids.js';
import { customInputs } from './custom-inputs.js';
import { modifiedOf } from './version.js';

/** The trash is not among them: only the destructive ability leads there. */
export const STATUSES = ['draft', 'pending', 'publish', 'future', 'private'];

export const POST_SUMMARY: Properties = {
  id: integer(),
  type: string(),
  status: string(),
  title: string(),
  modified: string(),
  link: string(),
};

export const POST_RESULT: Properties = { ...POST_SUMMARY, language: string(), edit_link: string() };

export async function summaryOf(post: Post, context: AbilityContext): Promise<JsonObject> {
  const { id, title, link, fields, details } = post;
  return {
    id,
    type: details.postType.slug,
    status: fields.status,
    title,
    language: fields.language,
    modified: await modifiedOf(post, context),
    link,
    edit_link: postEditLink(details.postType.slug, id, context),
  };
}

export const postReference = ({ postTypes }: SiteModel) => ({
  id: {
    type: ['integer', 'string'],
    description: 'The id, address or slug of the post, page or other item.',
    minimum: 1,
  },
  post_type: choice('Its type. Without it, the type is found from the id.', slugsOf(postTypes)),
});

export interface Details extends TermInput {
  excerpt?: string;
  slug?: string;
  date?: string;
  featured_media?: number;
  parent?: number;
  author?: number;
  comment_status?: string;
  sticky?: boolean;
  template?: string;
  meta?: JsonObject;
  plugin_fields?: JsonObject;
  seo?: Partial<Seo>;
}

export const details = (model: SiteModel) => ({
  ...termInput(model, 'They replace the present ones.'),
  excerpt: string('A short summary.'),
  slug: string('The last part of its address.'),
  date: string("When it is published, in the site's time zone. Scheduling also takes the status future.", {
    format: 'date-time',
  }),
  featured_media: integer('The id of its featured image, or 0 for none.', { minimum: 0 }),
  parent: integer('The id of its parent page, or 0 for none.', { minimum: 0 }),
  author: id('The id of its author.'),
  comment_status: choice('Whether visitors may comment.', ['open', 'closed']),
  sticky: boolean('Keeps a post at the top of the blog.'),
  template: string("The slug of one of the theme's page templates, or empty for the default."),
  seo: seoInput(model),
  ...customInputs(model),
});

/** An input as the fields of a post, but for `seo`, whose fields depend on the post's type. */
export async function fieldsFrom(
  model: SiteModel,
  input: Details,
  context: AbilityContext,
): Promise<JsonObject> {
  const { categories, tags, terms, meta, plugin_fields = {}, seo, ...plain } = input;
  const fields = {
    ...plain,
    ...spreadMaps({ meta }),
    ...spreadPluginFields(plugin_fields),
    ...(await termFields(model, { categories, tags, terms }, context)),
  };
  return pickFields(fields, (value) => value !== undefined);
}
