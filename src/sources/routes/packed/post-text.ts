import type { RestRequest } from '../../../site/rest.js';
import { asObject, type JsonObject, pickFields, valueAt } from '../../../util/json.js';
import type { PlannedStep } from '../../../writes/plan.js';
import type { KnownRoute } from '../behaviour.js';
import { fieldRules, sourceOf } from './fields.js';

/**
 * The request to WordPress's own route for an update that changes only a post's title, content or excerpt.
 * The plugin's route would save all its other fields again.
 */
export function postTextRequest(
  known: KnownRoute,
  { before, fields }: PlannedStep<JsonObject>,
): RestRequest | undefined {
  const { post, post_meta = [] } = known.rules.record ?? {};
  if (!post || !before) return undefined;
  const body: JsonObject = {};
  for (const [name, value] of Object.entries(fields)) {
    const [, key] = /^post\.(\w+)$/.exec(sourceOf(fieldRules(known, name), before.details) ?? '') ?? [];
    if (!key) return undefined;
    body[key] = value ?? '';
  }
  const meta = pickFields(asObject(valueAt(before.details, 'post.meta')), (_, key) =>
    post_meta.includes(key),
  );
  if (Object.keys(meta).length > 0) body.meta = meta;
  return { route: `${post}/${Number(before.details.id)}`, method: 'POST', query: { _fields: 'id' }, body };
}
