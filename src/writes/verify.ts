import { oneLine } from '../util/text.js';
import { isSameValue, type PlannedStep } from './plan.js';
import type { Difference, StoredRecord, Verdict } from './record-type.js';

const MAX_QUOTED = 80;
/** How much of what two texts have in common is quoted before the place where they differ. */
const QUOTED_CONTEXT = 20;

export interface Verification {
  readonly isAsPlanned: boolean;
  /** The fields that differ from before. */
  readonly changed: readonly string[];
  /** The fields that were sent, and differ from the plan in a harmless way. */
  readonly inexact: readonly string[];
  readonly notes: readonly string[];
  /** What is wrong with the fields that were sent. */
  readonly losses: readonly string[];
  /** What was lost from the other fields. */
  readonly sideLosses: readonly string[];
  /** Those of the other fields that sending them again may bring back. */
  readonly reset: readonly string[];
}

/** Compares every stored field with the plan, those that were not sent included. */
export async function verify(
  step: PlannedStep,
  before: StoredRecord | undefined,
  after: StoredRecord,
): Promise<Verification> {
  const earlier = before?.fields ?? {};
  const found: Record<Exclude<keyof Verification, 'isAsPlanned'>, string[]> = {
    changed: [],
    inexact: [],
    notes: [],
    losses: [],
    sideLosses: [],
    reset: [],
  };
  const { changed, inexact, notes, losses, sideLosses, reset } = found;
  // Whoever confirmed the step has accepted that it destroys data. The notes say what it was.
  const sideEffects = step.losses?.length ? notes : sideLosses;
  for (const field of Object.keys({ ...earlier, ...(before && after.fields), ...step.fields })) {
    const sent = Object.hasOwn(step.fields, field);
    const planned = sent ? step.fields[field] : earlier[field];
    const stored = after.fields[field];
    const verdict = await verdictOn({ field, planned, stored, sent, step, before, after });
    const hasMoved = !isSameValue(earlier[field], stored) && (sent || verdict.is !== 'same');
    // A default that becomes a stored value, or the reverse, can read the same and still needs another value to put it back.
    const [wasUnset, isUnset] = [before, after].map((record) => record?.restoreWith?.[field] === null);
    const restoresOtherwise = wasUnset ? !isUnset : isUnset && sent && before !== undefined;
    if (hasMoved || restoresOtherwise) changed.push(field);
    if (sent && verdict.is === 'harmless') inexact.push(field);
    if (verdict.is === 'reset') reset.push(field);
    if ('text' in verdict)
      (verdict.is === 'harmless' ? notes : sent ? losses : sideEffects).push(verdict.text);
  }
  return { isAsPlanned: losses.length + sideLosses.length === 0, ...found };
}

async function verdictOn(difference: Difference): Promise<Verdict> {
  const { field, planned, stored, sent, step, before, after } = difference;
  if (isSameValue(planned, stored)) return { is: 'same' };
  // An undo is meant to bring back the fields that followed the change, too.
  const expected = step.undoes?.expected ?? {};
  if (!sent && field in expected && isSameValue(expected[field], stored)) return { is: 'implied' };
  const verdict = (await after.type.judge?.(difference)) ?? judge(difference);
  const wasIgnored = sent && before !== undefined && isSameValue(before.fields[field], stored);
  return wasIgnored && verdict.is === 'harmless'
    ? { is: 'loss', text: describeIgnored(difference) }
    : verdict;
}

const describeIgnored = ({ field, planned }: Difference): string =>
  `WordPress did not accept ${quote(planned)} as ${field}.`;

/** A difference is a loss, unless it is one of the few kinds that are known to be harmless. */
function judge(difference: Difference): Verdict {
  const { field, planned, stored, sent, before } = difference;
  if (isRespelled(planned, stored)) return { is: 'same' };
  if (!sent) return { is: isEmpty(planned) ? 'harmless' : 'loss', text: describeSideEffect(difference) };
  const wasIgnored = stored === undefined || (before && isSameValue(before.fields[field], stored));
  if (wasIgnored) return { is: 'loss', text: describeIgnored(difference) };
  const [wanted, got] = quoteDifference(planned, stored);
  // WordPress makes every slug fit for an address, and unique.
  const isHarmless = isTidied(planned, stored) || (field === 'slug' && !isEmpty(stored));
  return {
    is: isHarmless ? 'harmless' : 'loss',
    text: `WordPress stored ${field} as ${got}, not ${wanted}.`,
  };
}

export function describeSideEffect({ field, planned, stored }: Difference): string {
  const [from, to] = quoteDifference(planned, stored);
  return `WordPress also changed ${field} from ${from} to ${to}.`;
}

export const quote = (value: unknown): string => oneLine(JSON.stringify(value ?? null), MAX_QUOTED);

/** Quotes two values. Long ones are quoted from shortly before the first place where they differ. */
function quoteDifference(a: unknown, b: unknown): [string, string] {
  const [first, second] = [JSON.stringify(a ?? null), JSON.stringify(b ?? null)];
  let common = 0;
  while (common < first.length && first[common] === second[common]) common++;
  const start = common > MAX_QUOTED - QUOTED_CONTEXT ? common - QUOTED_CONTEXT : 0;
  const cut = (text: string) => oneLine(`${start > 0 ? '…' : ''}${text.slice(start)}`, MAX_QUOTED);
  return [cut(first), cut(second)];
}

/** PHP has many ways to say "nothing": null, false, 0, an empty text, list or object. */
export function isEmpty(value: unknown): boolean {
  return typeof value === 'object' && value !== null ? Object.keys(value).length === 0 : !value;
}

/** PHP trims text, and is loose about the types of scalars. A list must have the same items in the same order. */
export function isRespelled(a: unknown, b: unknown): boolean {
  if (typeof a !== 'object' || a === null || typeof b !== 'object' || b === null) return isSameScalar(a, b);
  if (Array.isArray(a) && Array.isArray(b) && a.length !== b.length) return false;
  return Object.keys({ ...a, ...b }).every((key) => isRespelled(Reflect.get(a, key), Reflect.get(b, key)));
}

/** Whether `whole` has all that `part` has, in any order. */
export function holdsAll(whole: unknown, part: unknown): boolean {
  if (typeof part !== 'object' || part === null || typeof whole !== 'object' || whole === null)
    return isSameScalar(whole, part);
  if (Array.isArray(part))
    return part.every((item) => Object.values(whole).some((each) => holdsAll(each, item)));
  return Object.entries(part).every(([key, value]) => holdsAll(Reflect.get(whole, key), value));
}

function isSameScalar(a: unknown, b: unknown): boolean {
  const texts = [a, b].map((value) =>
    typeof value === 'object' ? (isEmpty(value) ? '' : JSON.stringify(value)) : String(value ?? '').trim(),
  );
  if (texts[0] === texts[1]) return true;
  const all = (pattern: RegExp) => texts.every((text) => pattern.test(text));
  if (typeof a === 'boolean' || typeof b === 'boolean') return all(/^(true|1)$/) || all(/^(false|0|)$/);
  // As 12.5 and "12.50". A leading zero or a long number is an identifier, such as a phone number.
  return all(/^-?(0|[1-9]\d{0,11})(\.\d+)?$/) && Number(texts[0]) === Number(texts[1]);
}

/** Only white space or case differs, or an address has gained its scheme or a closing slash. */
function isTidied(planned: unknown, stored: unknown): boolean {
  const tidy = (text: string) => text.toLowerCase().replace(/\s+/g, ' ').trim().replace(/\/$/, '');
  if (typeof planned !== 'string' || typeof stored !== 'string') return false;
  return [tidy(stored), tidy(stored).replace(/^https?:\/\//, '')].includes(tidy(planned));
}
