import type { Difference, Verdict } from '../../src/writes/record-type.js';
import { isEmpty } from '../../src/writes/verify.js';
import { ELEMENTOR_STORAGE } from '../elementor/storage.js';
import { judgeMarkup } from '../markup/compare.js';
import type { Builder } from './format.js';

/** Saving a post needs to know where each builder keeps its page, and must not load the code that edits one. */
export const BUILDERS: readonly Builder[] = [ELEMENTOR_STORAGE];

export const isBuilderField = (field: string): boolean => BUILDERS.some((each) => each.field === field);

/** The texts with markup in a builder's JSON. For a user who may not post unfiltered HTML, a save filters each. */
export function markupIn(json: unknown): string[] {
  return [...leavesOf(json).values()].filter(
    (leaf): leaf is string => typeof leaf === 'string' && leaf.includes('<'),
  );
}

/** The HTML filter decodes the JSON and encodes it again, so each value is judged by itself. */
export async function judgeBuilderData(difference: Difference): Promise<Verdict | undefined> {
  const [planned, stored] = [leavesOf(difference.planned), leavesOf(difference.stored)];
  let verdict: Verdict = { is: 'same' };
  for (const path of new Set([...planned.keys(), ...stored.keys()])) {
    const values = { planned: planned.get(path), stored: stored.get(path) };
    if (values.planned === values.stored) continue;
    if (typeof values.planned !== 'string' || typeof values.stored !== 'string') return undefined;
    const own = await judgeMarkup({ ...difference, ...values, field: 'page' });
    if (own.is === 'loss') return own;
    if (own.is === 'harmless') verdict = own;
  }
  return verdict;
}

function leavesOf(json: unknown): Map<string, unknown> {
  const leaves = new Map<string, unknown>();
  const add = (value: unknown, path: string): void => {
    if (typeof value !== 'object' || value === null) leaves.set(path, value);
    else if (!isEmpty(value))
      for (const [key, member] of Object.entries(value)) add(member, `${path}/${key}`);
  };
  try {
    add(JSON.parse(String(json || '[]')), '');
  } catch {
    add(json, '');
  }
  return leaves;
}
