import type { Effect } from '../../catalog/ability.js';
import { nameWords } from '../../catalog/effect.js';
import { typeOfValue } from '../../schema/json.js';
import type { JsonSchema, JsonType } from '../../schema/model.js';
import { asList } from '../../schema/php.js';
import { KEYWORDS_OF_TYPE, mapChildren } from '../../schema/tree.js';
import { asObject, type JsonObject } from '../../util/json.js';
import { assign } from './php.js';
import { INPUT, type Subject } from './subject.js';
import { verbOf } from './wording.js';

// Parts of fixes that several rules need, so that one rule's fix does not break another rule.

export const ANNOTATIONS = '/meta/annotations';
export const SCALAR_TYPES: JsonType[] = ['string', 'number', 'boolean'];

/** Whether, as a read, it should take a call without input, and does not. */
export function lacksRootDefault({ ability, input, parameters }: Subject): boolean {
  const allOptional = input?.type === 'object' && !input.required && !input.anyOf && !input.minProperties;
  if (!allOptional || 'default' in asObject(ability.inputSchema)) return false;
  // A read that takes an ID or a slug needs one of them, although it cannot require either.
  return (
    verbOf(nameWords(ability.name)) === 'list' || !parameters.some(({ name }) => /(^|_)(id|slug)$/.test(name))
  );
}

/** PHP that declares an effect. */
export function annotate(effect: Effect, subject?: Subject, remark?: string): string {
  return [
    assign(`${ANNOTATIONS}/readonly`, effect === 'read', remark),
    assign(`${ANNOTATIONS}/destructive`, effect === 'destructive'),
    ...(effect === 'read' && subject && lacksRootDefault(subject) ? [assign(`${INPUT}/default`, [])] : []),
  ].join('\n');
}

/** The type that a schema's other keywords, or its values, point to. */
export function impliedType(raw: JsonObject, fallback: JsonType): JsonType | JsonType[] {
  const values = [...(asList(raw.enum) ?? []), ...((raw.default ?? null) === null ? [] : [raw.default])];
  const byKeyword = (['object', 'array', 'number', 'string'] as const).filter((type) =>
    KEYWORDS_OF_TYPE[type].some((keyword) => keyword in raw),
  );
  const [first = fallback, ...others] = byKeyword.length > 0 ? byKeyword : new Set(values.map(typeOfValue));
  return others.length > 0 ? [first, ...others] : first;
}

/** A repaired schema as PHP can write it, which has no empty object. */
export function writable(schema: JsonSchema): JsonSchema {
  const { properties, ...rest } = mapChildren(schema, writable);
  const written = properties && Object.keys(properties).length > 0 ? { ...rest, properties } : rest;
  return written.type || written.anyOf ? written : { type: SCALAR_TYPES, ...written };
}
