import type { Difference, StoredRecord, Verdict } from '../../catalog/plan.js';
import { isSameValue, pickFields } from '../../plans/steps.js';
import { holdsAll, quote } from '../../plans/verify.js';
import type { JsonObject } from '../../util/json.js';
import { identifierWords } from '../../util/text.js';
import { haveSameForm, looksDisplayed } from './stored-values.js';

/** Fields that change with every write, or with their twin in another time zone. */
const FOLLOWS_OTHERS = /modified|updated|_(gmt|utc)$/;

/** Judges a field that a route stored otherwise than planned. Undefined leaves it to the general rules. */
export function judge(difference: Difference<JsonObject>, readsStored: boolean): Verdict | undefined {
  const { field, planned, stored, sent, before, after } = difference;
  if (!sent) return FOLLOWS_OTHERS.test(field) || stored === undefined ? { is: 'same' } : undefined;
  if (!haveSameForm(stored, planned)) return { is: 'implied' };
  if (
    isSameNumber(planned, stored) ||
    (!isEmptied(planned) && isObjectLike(planned) && holdsAll(stored, planned))
  )
    return { is: 'same' };
  if (!readsStored && looksDisplayed(stored)) return { is: 'implied' };
  if (!isSameValue(before?.fields[field], stored)) return undefined;
  // As a stock quantity is ignored until stock is managed.
  const related = Object.keys(after.fields).filter(
    (name) => after.fields[name] === false && name !== field && areRelated(name, field),
  );
  const text = `The plugin did not accept ${quote(planned)} as ${field}. It may need ${related.join(' or ')} to be true.`;
  return related.length > 0 ? { is: 'loss', text } : undefined;
}

/** The earlier values of the fields that a write emptied, although it sent nothing related to them. */
export function emptiedFields(
  before: StoredRecord,
  after: StoredRecord,
  sent: readonly string[],
): JsonObject {
  const isSet = (value: unknown) => Boolean(value) && !isEmptied(value);
  return pickFields(
    before.fields,
    (value, name) =>
      isSet(value) &&
      Object.hasOwn(after.fields, name) &&
      !isSet(after.fields[name]) &&
      !sent.some((each) => areRelated(each, name)),
  );
}

const areRelated = (a: string, b: string): boolean =>
  a === b || identifierWords(a).some((word) => identifierWords(b).includes(word));
const isObjectLike = (value: unknown): value is object => typeof value === 'object' && value !== null;
const isEmptied = (value: unknown): boolean => isObjectLike(value) && Object.keys(value).length === 0;

/** As `12.5` and `"12.50"`. */
function isSameNumber(a: unknown, b: unknown): boolean {
  return [a, b].every((each) => /^-?\d{1,12}(\.\d+)?$/.test(String(each))) && Number(a) === Number(b);
}
