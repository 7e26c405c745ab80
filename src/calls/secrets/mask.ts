import type { Ability } from '../../catalog/ability.js';
import { asObject, asStrings, isObject, type JsonObject } from '../../util/json.js';
import { maskCallback, namesCallback } from '../../util/secrets/callbacks.js';
import { holdsSecret, isHandle, isSecretSetting, namesSecret } from '../../util/secrets/names.js';
import { MASK, maskText } from '../../util/secrets/text.js';

const MAX_DEPTH = 200;
/** Settings named after a secret often say only whether there is one. */
const NO_SECRET = /^(|yes|no|on|off|true|false|none|0|1|\*+|\[redacted\])$/i;
/** In a list or an object that is named as a secret, these still only describe it. */
const DESCRIBES =
  /(^|_)(id|uuid|name|label|title|description|type|status|user|username|host|url|scopes?|prefix|created|used|expires|at|ip)$/i;
const IS_A_VALUE = /value|^(data|default|result|before|after|old|new)$/i;
const NEAR_HANDLE = /confirm|approv|dry_?run|preview|has_?more|next|cursor/i;

/** The result with its secrets masked. `input` may name what the result is the value of. */
export function maskResult(
  result: unknown,
  ability: Ability,
  input: unknown,
): { value: unknown; masked: boolean } {
  let masked = false;
  const confirmsItself =
    NEAR_HANDLE.test(
      String(asObject(asObject(asObject(ability.inputSchema).properties).token).description),
    ) ||
    Object.keys(asObject(asObject(ability.inputSchema).properties)).some(
      (key) => /token$/i.test(key) && isHandle(key),
    );

  const visit = (value: unknown, schema: JsonObject, isSecret: boolean, depth: number): unknown => {
    const secret = isSecret || schema.format === 'password' || schema.writeOnly === true;
    if (typeof value === 'string') {
      const text = secret && !NO_SECRET.test(value) ? MASK : maskText(value);
      masked ||= text !== value;
      return text;
    }
    if (typeof value !== 'object' || value === null) return value;
    if (depth > MAX_DEPTH) return visit(JSON.stringify(value), {}, secret, depth);
    if (!isObject(value))
      return Object.values(value).map((item) => visit(item, asObject(schema.items), secret, depth + 1));

    // As in a form's field, `{type: "password", value: …}`.
    const namedSecret =
      value.type === 'password' || namesSecret(value) || isSecretSetting(value) || (depth === 0 && asked);
    const isCallbackSetting = typeof value.id === 'string' && namesCallback(value.id);
    const entries = Object.entries(value).map(([key, child]) => {
      const childSchema = asObject(asObject(schema.properties)[key] ?? schema.additionalProperties);
      const nearHandle =
        /^token$/i.test(key) &&
        (confirmsItself ||
          NEAR_HANDLE.test(
            [childSchema.description, ...Object.keys(value), ...asStrings(value.message)].join(),
          ));
      const holds =
        holdsSecret(key, child, nearHandle) ||
        (namedSecret && IS_A_VALUE.test(key)) ||
        (secret && !DESCRIBES.test(key));
      if (
        !holds &&
        typeof child === 'string' &&
        (namesCallback(key) || (isCallbackSetting && key === 'value'))
      ) {
        const address = maskCallback(child);
        masked ||= address !== child;
        return [key, visit(address, childSchema, false, depth + 1)];
      }
      // A paging token can have the form of a secret.
      if (!holds && /(token|cursor)$/i.test(key) && typeof child === 'string') return [key, child];
      // As in `{confirmation: {token}}`.
      if (isObject(child) && NEAR_HANDLE.test(key) && typeof child.token === 'string') {
        const { token, ...rest } = child;
        return [key, { token, ...asObject(visit(rest, childSchema, holds, depth + 1)) }];
      }
      const isPin =
        holds && typeof child === 'number' && /pass(word|code)?$|secret$/i.test(key) && child > 999;
      return [key, visit(isPin ? String(child) : child, childSchema, holds, depth + 1)];
    });
    return Object.fromEntries(entries);
  };

  const asked = namesSecret(asObject(input));
  const value = visit(result, asObject(ability.outputSchema), asked && typeof result === 'string', 0);
  return { value: masked ? value : result, masked };
}
