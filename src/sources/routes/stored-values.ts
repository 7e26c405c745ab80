import { asObject, asStrings, isObject, type JsonObject } from '../../util/json.js';
import { identifierWords } from '../../util/text.js';
import type { StoredRecord } from '../../writes/record-type.js';

/** What `wpautop()` and `wptexturize()` leave in text that was filtered for display. */
const DISPLAYED = /<\/p>|&#8\d{3};|&#038;/;

const isScalar = (value: unknown): boolean => value === null || typeof value !== 'object';

/** A term or another record, as in a product's categories. */
export const isReference = (value: unknown): boolean =>
  isObject(value) && 'id' in value && Object.keys(value).every((key) => /^(id|name|slug)$/.test(key));

/** A route may give whole records, such as an event's organizers, where it takes their ids. */
export function withIds(value: unknown, argument: JsonObject = {}): unknown {
  if (![argument, asObject(argument.items)].some(({ type }) => asStrings(type).includes('integer')))
    return value;
  const idOf = (each: unknown) => asObject(each).id ?? each;
  return Array.isArray(value) ? value.map(idOf) : idOf(value);
}

export function isPlainValue(value: unknown): boolean {
  if (Array.isArray(value)) return value.every(isScalar) || value.every(isReference);
  return isScalar(value) || Object.values(asObject(value)).every(isScalar);
}

/** Whether a field can be sent back as it was read, and then stores what it held. */
export function isKnownAsStored({ fields, readOnly = [] }: StoredRecord, name: string): boolean {
  // A plugin may show another field's value where it has none, as an event's own address for its website.
  const isFallback =
    typeof fields[name] === 'string' && readOnly.some((other) => fields[other] === fields[name]);
  return !readOnly.includes(name) && isPlainValue(fields[name]) && !isFallback;
}

/** Whether the name is one of the others, or shares a word with one. */
export function isRelated(name: string, others: readonly string[]): boolean {
  const words = identifierWords(name);
  return others.some(
    (other) => other === name || identifierWords(other).some((word) => words.includes(word)),
  );
}

export function looksDisplayed(value: unknown): boolean {
  return typeof value === 'string' && DISPLAYED.test(value);
}

/** A value as a route takes it. Undefined leaves the argument out. */
export function toArgument(value: unknown, stored: unknown, schema: JsonObject): unknown {
  if (value === null) {
    // Most callbacks take null for "not given", and take an empty text or 0 for "none".
    const types = asStrings(schema.type);
    if (typeof stored === 'string' && !schema.format && !schema.enum) return '';
    if (typeof stored === 'number' && !(Number(schema.minimum) > 0) && !types.includes('null')) return 0;
    return types.length === 0 || types.includes('null') ? null : undefined;
  }
  if (!isObject(value)) return value;
  // An address that has no email is read with an empty one, which is refused when it is written.
  const staysEmpty = ([key, each]: [string, unknown]) => each === '' && asObject(stored)[key] === '';
  return Object.fromEntries(Object.entries(value).filter((entry) => !staysEmpty(entry)));
}
