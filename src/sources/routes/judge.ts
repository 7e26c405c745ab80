import type { Difference, Verdict } from '../../catalog/plan.js';
import { isSameValue } from '../../plans/steps.js';
import { holdsAll, quote } from '../../plans/verify.js';
import { isContainer, isEmptyContainer } from '../../schema/json.js';
import type { JsonObject } from '../../util/json.js';
import { emptiedMembers, FOLLOWS_OTHERS, isRelated } from './resets.js';
import { haveSameForm, looksDisplayed } from './stored-values.js';

/** Judges a field that a route stored otherwise than planned. Undefined leaves it to the general rules. */
export function judge(difference: Difference<JsonObject>, readsStored: boolean): Verdict | undefined {
  const { field, planned, stored, sent, before, after } = difference;
  if (!sent) {
    const isUnknown = stored === undefined && (readsStored || field in after.details);
    return FOLLOWS_OTHERS.test(field) || isUnknown ? { is: 'same' } : undefined;
  }
  const lost = emptiedMembers(before?.fields[field], planned, stored);
  if (lost.length > 0) return { is: 'loss', text: `The plugin emptied ${lost.join(', ')} in ${field}.` };
  if (!haveSameForm(stored, planned)) return { is: 'implied' };
  if (
    isSameNumber(planned, stored) ||
    (isContainer(planned) && !isEmptyContainer(planned) && holdsAll(stored, planned))
  )
    return { is: 'same' };
  if (!readsStored && looksDisplayed(stored)) return { is: 'implied' };
  if (!isSameValue(before?.fields[field], stored)) return undefined;
  // As a stock quantity is ignored until stock is managed.
  const related = Object.keys(after.fields).filter(
    (name) => after.fields[name] === false && name !== field && isRelated(name, [field]),
  );
  const text = `The plugin did not accept ${quote(planned)} as ${field}. It may need ${related.join(' or ')} to be true.`;
  return related.length > 0 ? { is: 'loss', text } : undefined;
}

/** As `12.5` and `"12.50"`. */
function isSameNumber(a: unknown, b: unknown): boolean {
  return [a, b].every((each) => /^-?\d{1,12}(\.\d+)?$/.test(String(each))) && Number(a) === Number(b);
}
