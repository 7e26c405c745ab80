import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import { postReference } from '../content/fields.js';
import { isShortcode, mayHaveDocuments, readPluginDocument } from '../plugin-documents/list.js';
import { PLUGIN_DOCUMENTS } from '../records/plugin-documents.js';
import { type PostReference, readPost } from '../records/posts/index.js';
import { findTemplate, isTemplateId, TEMPLATE_TYPES } from '../records/templates.js';
import { hasCode } from '../support/rest.js';
import { choice } from '../support/schema.js';
import { type SiteModel, slugsOf } from '../support/site-model.js';

/** The inputs that name a post or a template. */
export const documentReference = (model: SiteModel): Record<keyof PostReference, JsonObject> => ({
  id: {
    ...postReference(model).id,
    description: "A post's id, address or slug, or a template's id such as theme//footer.",
  },
  post_type: choice('Its type. Without it, the type is found from the id.', [
    ...slugsOf(model.postTypes),
    ...TEMPLATE_TYPES.keys(),
  ]),
});

export const namesTemplate = ({ id, post_type = '' }: PostReference): boolean =>
  isTemplateId(id) || TEMPLATE_TYPES.has(post_type);

/** Reads a record that holds a document: a post of any type, a template or its part, a form or a table. */
export function readDocument(
  model: SiteModel,
  reference: PostReference,
  context: AbilityContext,
): Promise<StoredRecord> {
  if (namesTemplate(reference)) return findTemplate(reference, context);
  if (isShortcode(reference.id)) return readPluginDocument(String(reference.id), context);
  return readPost(model, reference, context).catch(async (error) => {
    const mayBeOne =
      error.code === 'rest_post_invalid_id' &&
      Number(reference.id) > 0 &&
      !reference.post_type &&
      mayHaveDocuments(context);
    if (!mayBeOne) throw error;
    return context.records
      .read(PLUGIN_DOCUMENTS, Number(reference.id))
      .catch((other) => Promise.reject(hasCode(other, /^rest_post_invalid_id$/) ? error : other));
  });
}
