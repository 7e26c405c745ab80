import { asObject, isObject, type JsonObject, pickFields } from '../../../src/util/json.js';
import type { WriteContext } from '../../../src/writes/context.js';
import { isSameValue, type PlannedStep } from '../../../src/writes/plan.js';
import type { FieldSchema } from '../../support/custom-fields.js';
import type { PostType } from '../../support/site-model.js';
import { gatherPluginFields, PREFIX, storedPluginFields } from './plugin-fields.js';

/**
 * Saves plugins' fields through the post's own route, alone: plugins look at the request's address to register their fields and
 * checks. Gives the post as WordPress answered.
 */
export async function savePluginFields(
  { id, before, fields }: PlannedStep,
  type: PostType,
  read: readonly string[],
  { rest }: WriteContext,
): Promise<unknown> {
  const save = async (values: JsonObject) => {
    const request = {
      route: `${type.route}/${id}`,
      method: 'POST',
      query: { _fields: read.join() },
    } as const;
    const body = Object.entries(gatherPluginFields(values)).map(([name, value]) => [
      name,
      withEmptyTexts(value, type.customFields?.plugin[name], 0),
    ]);
    return (await rest.request({ ...request, body: Object.fromEntries(body) })).body;
  };
  const earlier = before?.fields ?? {};
  // A new post has its defaults already.
  const changes = pickFields(fields, (value, field) => !isSameValue(value, earlier[field]));
  const names = Object.keys(gatherPluginFields(changes));
  const siblings = pickFields(
    earlier,
    (_, field) => !(field in changes) && names.some((name) => field.startsWith(`${PREFIX}${name}.`)),
  );
  const required = pickFields(siblings, (_, field) => {
    const [, name = '', ...key] = field.split('.');
    return type.customFields?.plugin[name]?.properties?.[key.join('.')]?.required === true;
  });
  const saved = await save({ ...required, ...changes });
  // Some plugins merge an object's keys, and would filter or refuse those that are resent. Others replace it whole.
  const stored = storedPluginFields(asObject(saved), type);
  const kept = pickFields(siblings, (value) => value !== null);
  const hasLost = Object.entries(kept).some(
    ([field, value]) => !(field in required) && !isSameValue(value, stored[field]),
  );
  return hasLost ? save({ ...required, ...kept, ...changes }) : saved;
}

/** Inside a key's own object, PHP's isset() takes null for a value that was not sent, and so would not clear it. */
function withEmptyTexts(value: unknown, schema: FieldSchema | undefined, depth: number): unknown {
  if (value === null) return depth > 1 && schema?.type.includes('string') ? '' : null;
  if (Array.isArray(value)) return value.map((item) => withEmptyTexts(item, schema?.items, depth + 1));
  if (!isObject(value)) return value;
  return Object.fromEntries(
    Object.entries(value).map(([key, member]) => [
      key,
      withEmptyTexts(member, schema?.properties?.[key], depth + 1),
    ]),
  );
}
