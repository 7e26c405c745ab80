import type { Difference, Step, StoredRecord, Verdict } from '../catalog/plan.js';
import { oneLine } from '../util/text.js';
import { isSameValue } from './steps.js';

const MAX_QUOTED = 80;

export interface Verification {
  /** The fields that differ from before. */
  readonly changed: readonly string[];
  readonly notes: readonly string[];
  readonly losses: readonly string[];
}

/** Compares every stored field with the plan, those that were not sent included. */
export async function verify(
  step: Step,
  before: StoredRecord | undefined,
  after: StoredRecord,
): Promise<Verification> {
  const earlier = before?.fields ?? {};
  const fields = new Set(Object.keys({ ...earlier, ...(before && after.fields), ...step.fields }));
  const found = { changed: [] as string[], notes: [] as string[], losses: [] as string[] };
  for (const field of fields) {
    const sent = Object.hasOwn(step.fields, field);
    const planned = sent ? step.fields[field] : earlier[field];
    const stored = after.fields[field];
    const difference = { field, planned, stored, sent, before, after };
    const verdict: Verdict = isSameValue(planned, stored)
      ? { is: 'same' }
      : ((await after.type.judge?.(difference)) ?? judge(difference));
    if (!isSameValue(earlier[field], stored) && (sent || verdict.is !== 'same')) found.changed.push(field);
    if (verdict.is === 'harmless') found.notes.push(verdict.text);
    if (verdict.is === 'loss') found.losses.push(verdict.text);
  }
  return found;
}

export const quote = (value: unknown): string => oneLine(JSON.stringify(value ?? null), MAX_QUOTED);

function judge({ field, planned, stored, sent, before }: Difference): Verdict {
  if (isRespelled(planned, stored)) return { is: 'same' };
  if (!sent) {
    return {
      is: 'harmless',
      text: `WordPress also changed ${field} from ${quote(planned)} to ${quote(stored)}.`,
    };
  }
  const wasIgnored = stored === undefined || (before && isSameValue(before.fields[field], stored));
  if (wasIgnored) return { is: 'loss', text: `WordPress did not accept ${quote(planned)} as ${field}.` };
  const text = `WordPress stored ${field} as ${quote(stored)}, not ${quote(planned)}.`;
  const isTidied = typeof planned === 'string' && typeof stored === 'string' && stored !== '';
  return { is: isTidied || holdsAll(stored, planned) ? 'harmless' : 'loss', text };
}

/** PHP trims text, is loose about the types of scalars, and keeps no order in a list of ids. */
function isRespelled(planned: unknown, stored: unknown): boolean {
  if (typeof planned !== 'object' && typeof stored !== 'object')
    return String(planned).trim() === String(stored).trim();
  return holdsAll(stored, planned) && holdsAll(planned, stored);
}

/** Whether `whole` has all that `part` has. An empty list and an empty object are one to PHP. */
export function holdsAll(whole: unknown, part: unknown): boolean {
  if (typeof part !== 'object' || part === null || typeof whole !== 'object' || whole === null)
    return String(whole ?? '') === String(part ?? '');
  if (Array.isArray(part))
    return part.every((item) => Object.values(whole).some((each) => holdsAll(each, item)));
  return Object.entries(part).every(([key, value]) => holdsAll(Reflect.get(whole, key), value));
}
