import { AdapterError } from '../../src/util/errors.js';
import { asObject, type JsonObject, pickFields, valueAt } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { presentTemplate } from '../appearance/templates.js';
import { builderOf } from '../documents/builders.js';
import { readableDocument } from '../documents/formats.js';
import { documentReference, namesTemplate } from '../editor/documents.js';
import { mayHaveDocuments } from '../plugin-documents/list.js';
import { type PostReference, readPost } from '../records/posts/index.js';
import { postIdOf } from '../records/posts/lookup.js';
import { gatherPluginFields, pluginFieldNames } from '../records/posts/plugin-fields.js';
import { fetchPost } from '../records/posts/read.js';
import { gatherMaps, type Post, postFields } from '../records/posts/record.js';
import { findTemplate } from '../records/templates.js';
import { presentSeo } from '../seo/inputs.js';
import type { Builtin } from '../support/builtin.js';
import { defineAbility } from '../support/define.js';
import { fetchRecord, hasCode, lean } from '../support/rest.js';
import { boolean, choice, map, object, type Properties, string } from '../support/schema.js';
import { kindNamed, type SiteModel } from '../support/site-model.js';
import { readableTitle } from '../support/text.js';
import { withoutDefaults } from './custom-inputs.js';
import { POST_RESULT, summaryOf } from './fields.js';

function postShape(model: SiteModel): Properties {
  const { ping_status, format, menu_order, title, content, excerpt, ...shown } = postFields(model);
  return {
    ...POST_RESULT,
    ...shown,
    protected: boolean(),
    seo: map(),
    meta: map(),
    plugin_fields: map(),
    content: string(),
    excerpt: string(),
  };
}

export const getContent = (model: SiteModel): Builtin =>
  defineAbility<PostReference & { format?: string }>({
    name: 'wp/get-content',
    label: 'Get content',
    description:
      'Reads one post, page, template or item of a custom type, with its fields and its text as stored or as Markdown. A user who may not edit it gets the text as visitors see it.',
    category: 'wp-content',
    effect: 'read',
    capability: 'read',
    input: {
      ...documentReference(model),
      format: choice(
        'markdown is shorter, and can be sent back. edits need the stored form.',
        ['stored', 'markdown'],
        'stored',
      ),
    },
    required: ['id'],
    output: object({
      ...postShape(model),
      id: { type: ['integer', 'string'] },
      markdown: string(),
      note: string(),
    }),
    ai: {
      use_when: 'You need the text or the details of one item, such as before you edit it.',
      examples: [{ id: 42 }],
      errors: { rest_post_invalid_id: 'There is no item with this id.' },
      keywords: ['post', 'page', 'article', 'read', 'show', 'text', 'blocks'],
    },
    async run({ format, ...reference }, context) {
      const item = await readItem(model, reference, context);
      if (format !== 'markdown' || typeof item.content !== 'string') return item;
      const { contentToMarkdown } = await import('../blocks/markdown/from-blocks.js');
      return { ...item, content: undefined, markdown: await contentToMarkdown(item.content) };
    },
  });

async function readItem(
  model: SiteModel,
  reference: PostReference,
  context: AbilityContext,
): Promise<JsonObject> {
  if (namesTemplate(reference)) return presentTemplate(await findTemplate(reference, context), context);
  try {
    const post = await readPost(model, reference, context);
    const [summary, plugin_fields, seo] = await Promise.all([
      summaryOf(post, context),
      pluginFieldsOf(post, context),
      presentSeo(post, context),
    ]);
    const all: JsonObject = { ...gatherMaps(await shownFields(post)), ...summary, plugin_fields, seo };
    const meta = withoutDefaults(asObject(all.meta), post.details.postType);
    const item = lean({ ...all, meta, protected: post.details.hasPassword || undefined }, postShape(model));
    const builder = builderOf(post)?.name;
    return builder
      ? {
          ...item,
          note: `${builder} builds this page, and the text here is a plain copy. Edit it with wp/get-outline and wp/edit-blocks.`,
        }
      : item;
  } catch (error) {
    if (error instanceof AdapterError && error.code === 'rest_post_invalid_id' && mayHaveDocuments(context))
      throw error.withHint(
        'Find the id with wp/list-content. A form or a table is read with wp/get-outline.',
      );
    if (!hasCode(error, /^rest_forbidden_context$/)) throw error;
    return readAsVisitor(model, reference, context);
  }
}

/** A builder's JSON is thousands of tokens, and its stored plain copy may be stale. A fresh copy stands for both. */
async function shownFields(post: Post): Promise<JsonObject> {
  const field = builderOf(post)?.field;
  // Data that cannot be read is shown as it is stored.
  const document = field && (await readableDocument(post));
  return document
    ? { ...pickFields(post.fields, (_, name) => name !== field), ...document.copies?.() }
    : post.fields;
}

/** A record has only those that can be written, since the others can be slow to make. */
async function pluginFieldsOf(
  { id, fields, details }: Post,
  { rest }: AbilityContext,
): Promise<JsonObject | undefined> {
  const names = pluginFieldNames(details.postType, 'readonly');
  const shape = Object.fromEntries(names.map((name) => [name, {}]));
  const derived =
    names.length > 0 && (await fetchRecord(rest, shape, { route: `${details.postType.route}/${id}` }));
  const all = { ...gatherPluginFields(fields), ...derived };
  return Object.keys(all).length > 0 ? all : undefined;
}

async function readAsVisitor(
  model: SiteModel,
  reference: PostReference,
  context: AbilityContext,
): Promise<JsonObject> {
  const { post_type } = reference;
  const id = await postIdOf(model, reference, context);
  const shape = postShape(model);
  const types = post_type ? [kindNamed(model.postTypes, post_type)] : model.postTypes;
  const body = await fetchPost(id, { types, fields: Object.keys(shape), context: 'view' }, context);
  const { content, excerpt, ...post } = lean(body, shape);
  const shown = { ...post, title: readableTitle(post.title) };
  return valueAt(body, 'content.protected')
    ? { ...shown, protected: true, note: 'It is protected by a password, so this user cannot read its text.' }
    : { ...shown, content, excerpt };
}
