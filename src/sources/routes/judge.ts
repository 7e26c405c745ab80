import { judgeMarkup } from '../../../abilities/markup/compare.js';
import { isContainer } from '../../schema/json.js';
import { asObject, isObject, type JsonObject } from '../../util/json.js';
import { isSameValue } from '../../writes/plan.js';
import type { Difference, Verdict } from '../../writes/record-type.js';
import { describeSideEffect, holdsAll, isEmpty } from '../../writes/verify.js';
import { isPlainValue, isReference, looksDisplayed } from './stored-values.js';

type RouteDifference = Difference<JsonObject>;

/**
 * Judges a field that was sent and reads otherwise. `mayBeDisplayed` is for a route that may give a value in another
 * form than it takes. Undefined leaves the difference to the general rules.
 */
export async function judgeSent(
  difference: RouteDifference,
  mayBeDisplayed: boolean,
): Promise<Verdict | undefined> {
  const { field, planned, stored, before } = difference;
  const earlier = before?.fields[field];
  // Null is how an undo asks for no value.
  if (planned === null && isEmpty(stored)) return { is: 'same' };
  if (isContainer(planned) && isContainer(stored)) return judgeContainer(difference);
  if (isSameMoment(planned, stored)) return { is: 'same' };
  if (before && isSameValue(earlier, stored)) return undefined;
  // The route gives it in another form than it takes it, so it is only known to have changed.
  const isDisplayed = mayBeDisplayed && (looksDisplayed(stored) || hasGainedUnit(planned, stored));
  if (isDisplayed || (!isEmpty(stored) && isContainer(planned) !== isContainer(stored)))
    return { is: 'implied' };
  return hasMarkup(planned) || hasMarkup(stored) ? judgeMarkup(difference) : undefined;
}

function judgeContainer({ field, planned, stored, before }: RouteDifference): Verdict | undefined {
  const earlier = before?.fields[field];
  if (!Array.isArray(planned)) {
    const emptied = Object.keys(asObject(earlier)).filter(
      (key) =>
        !(key in asObject(planned)) && !isEmpty(asObject(earlier)[key]) && isEmpty(asObject(stored)[key]),
    );
    if (emptied.length > 0 && !('id' in asObject(earlier)))
      return { is: 'loss', text: `The plugin emptied ${emptied.join(', ')} in ${field}.` };
    if (holdsAll(stored, planned) && !(isEmpty(planned) && !isEmpty(stored))) return { is: 'same' };
    // An embedded record, such as an image, can be named by its address, and is then stored under another.
    return 'id' in asObject(stored) && !isSameValue(earlier, stored) ? { is: 'implied' } : undefined;
  }
  const items = Object.values(stored as object);
  // The plugin decides the order of terms.
  if (items.length > 0 && items.every(isReference))
    return items.length === planned.length && holdsAll(items, planned) ? { is: 'same' } : undefined;
  if (!planned.some(isObject)) return undefined;
  // A list of objects may be merged into the stored one, and each item is filled in.
  if (planned.every((item, at) => holdsAll(items[at], item)) && items.length === planned.length)
    return { is: 'same' };
  if (isSameValue(earlier, stored)) return undefined;
  const text = `The plugin stored ${field} in a form of its own, with ${items.length} items. Read it to check.`;
  return holdsAll(items, planned) && items.length === planned.length
    ? { is: 'same' }
    : { is: 'harmless', text };
}

/** Judges a field that changed although it was not sent. With `mayBeReset`, sending it may bring it back. */
export async function judgeSideEffect(
  difference: RouteDifference,
  mayBeReset: boolean,
): Promise<Verdict | undefined> {
  const { field, planned: earlier, stored, step, before, after } = difference;
  // It has become a secret, which is not compared.
  if (stored === undefined && field in after.details) return { is: 'same' };
  if (Array.isArray(earlier) && holdsAll(earlier, stored) && holdsAll(stored, earlier)) return { is: 'same' };
  const text = describeSideEffect(difference);
  if (mayBeReset) return { is: 'reset', text };
  if (hasLostPart(earlier, stored) || (isAmount(earlier) && !setsNumber(step.fields, before?.fields)))
    return { is: 'loss', text };
  // The new value is named and recorded, and an undo checks that the old one returns.
  return hasMarkup(earlier) && !before?.readOnly?.includes(field)
    ? judgeMarkup(difference)
    : { is: 'harmless', text };
}

const isAmount = (value: unknown): boolean => typeof value === 'string' && /^-?\d+\.\d\d$/.test(value);

/** Whether a step sets a number, a switch or a list, from which an amount could follow. Other text explains none. */
function setsNumber(planned: unknown, earlier: unknown): boolean {
  if (isSameValue(planned, earlier)) return false;
  if (isObject(planned))
    return Object.keys(planned).some((key) => setsNumber(planned[key], asObject(earlier)[key]));
  return [planned, earlier].some((each) =>
    typeof each === 'string' ? /^-?\d{1,6}(\.\d+)?$/.test(each) : each !== undefined,
  );
}

/** Whether a value was emptied, or has lost an item or a member. */
export function hasLostPart(earlier: unknown, stored: unknown): boolean {
  if (isEmpty(earlier) || typeof earlier === 'boolean' || typeof stored === 'number') return false;
  if (isEmpty(stored)) return true;
  if (isObject(earlier))
    return Object.entries(earlier).some(([key, value]) => hasLostPart(value, asObject(stored)[key]));
  if (!Array.isArray(earlier)) return false;
  const idsIn = (list: unknown) => Object.values(list as object).map((item) => asObject(item).id ?? item);
  const hasIds = isPlainValue(idsIn(earlier));
  return hasIds ? !holdsAll(idsIn(stored), idsIn(earlier)) : idsIn(stored).length < earlier.length;
}

const hasMarkup = (value: unknown): boolean => typeof value === 'string' && /[<&]/.test(value);

/** As `5` is given back as `$5`. */
function hasGainedUnit(planned: unknown, stored: unknown): boolean {
  return String(stored).replace(/^\p{Sc}|\p{Sc}$/u, '') === String(planned);
}

/** As `2030-05-01` and `2030-05-01T00:00:00`. */
function isSameMoment(...values: unknown[]): boolean {
  const [a, b] = values.map((value) =>
    /^\d{4}-\d\d-\d\d([T ]\d\d:\d\d(:\d\d)?)?$/.test(String(value))
      ? String(value).replace(/\D/g, '').padEnd(14, '0')
      : undefined,
  );
  return a !== undefined && a === b;
}
