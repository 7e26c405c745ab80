import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import { postReference } from '../content/fields.js';
import { type PostReference, readPost } from '../records/posts/index.js';
import { findTemplate, isTemplateId, TEMPLATE_TYPES } from '../records/templates.js';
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

/** Reads a record that holds a document: a post of any type, a template or a template part. */
export function readDocument(
  model: SiteModel,
  reference: PostReference,
  context: AbilityContext,
): Promise<StoredRecord> {
  return namesTemplate(reference) ? findTemplate(reference, context) : readPost(model, reference, context);
}
