import { asObject, asStrings, isObject, type JsonObject } from '../../util/json.js';

// A route often reads a field in another form than it writes it, and merges some lists in place of replacing them.
// Only the forms here mean the same both ways, so only they are compared and put back.

/** What `wpautop()` and `wptexturize()` leave in text that was filtered for display. */
const DISPLAYED = /<\/p>|&#8\d{3};|&#038;/;

const isScalar = (value: unknown): boolean => value === null || typeof value !== 'object';

/** A term or another record, as in a product's categories. */
const isReference = (value: unknown): boolean =>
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

/** Whether a value that was read can be compared with this one, which is to be written. */
export function haveSameForm(stored: unknown, planned: unknown): boolean {
  if (stored === undefined || !isPlainValue(planned)) return false;
  if (stored === null || planned === null) return true;
  // PHP writes an empty object as an empty list.
  const [first, second] = [stored, planned].map((value) =>
    isScalar(value) ? undefined : Object.values(value as object),
  );
  if (!first || !second) return !first && !second;
  return first.length === 0 || second.length === 0 || isScalar(first[0]) === isScalar(second[0]);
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
