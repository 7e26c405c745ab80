import { isContainer, parseJson } from '../../schema/json.js';
import { asObject } from '../../util/json.js';
import type { Item } from './items.js';
import type { Run } from './model.js';

const SUCCESS = /^\{[^{]*"(success|ok|deleted|updated|removed)":true/;
/** A result may say "success" and also that there was nothing to do. */
const DOUBTS = /:(false|0\b|\[)|not|missing|already/i;

export const claimsSuccess = ({ answer }: Run): boolean => SUCCESS.test(answer) && !DOUBTS.test(answer);

/** One text or number of a result. */
export interface Value {
  /** The keys that lead to it, without the positions in lists. */
  readonly keys: readonly string[];
  readonly text: string;
}

/** The values of a run's result that it did not send itself. */
export function valuesGivenTo({ answer, input }: Run): Value[] {
  const sent = new Set(valuesIn(input, []).map(({ text }) => text));
  return valuesIn(parseJson(answer), []).filter(({ text }) => text !== '' && !sent.has(text));
}

function valuesIn(value: unknown, keys: readonly string[]): Value[] {
  if (!isContainer(value)) return typeof value === 'boolean' ? [] : [{ keys, text: String(value ?? '') }];
  return Object.entries(value).flatMap(([key, member]) =>
    valuesIn(member, /^\d+$/.test(key) ? keys : [...keys, key]),
  );
}

/** The texts that were made up for an item, by parameter. No other item or field has them. */
export const textsOf = ({ creation }: Item): [name: string, text: string][] =>
  Object.entries(asObject(creation.input)).flatMap(([name, value]) =>
    typeof value === 'string' && /^sample\d+[a-z]/.test(value) ? [[name, value]] : [],
  );

/** The fields of an item whose text a run got to see. */
export function fieldsShown(item: Item, run: Run): string[] {
  const given = valuesGivenTo(run).map(({ text }) => text.toLowerCase());
  return textsOf(item).flatMap(([name, text]) => (given.some((each) => each.includes(text)) ? name : []));
}

/** The number of items in the longest list of a result. */
export function longestList(value: unknown): number {
  if (!isContainer(value)) return 0;
  return Object.values(value).reduce<number>(
    (longest, member) => Math.max(longest, longestList(member)),
    Array.isArray(value) ? value.length : 0,
  );
}
