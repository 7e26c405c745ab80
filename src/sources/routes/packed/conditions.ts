import type { Condition } from '../../../packs/sections/route-records.js';
import { isContainer, mapValues } from '../../../schema/json.js';
import { isObject, valueAt } from '../../../util/json.js';
import { isEmpty, isRespelled } from '../../../writes/verify.js';

/** The value at a dotted path. A `*` keeps the list or the object, and goes on in each of its members. */
export function pick(root: unknown, path: string): unknown {
  const [, head, tail] = /^(.+?)\.\*\.(.+)$/.exec(path) ?? [];
  if (head === undefined || tail === undefined) return valueAt(root, path);
  const members = valueAt(root, head);
  if (Array.isArray(members)) return members.map((member) => pick(member, tail));
  return isObject(members) ? mapValues(members, (member) => pick(member, tail)) : undefined;
}

const isNumber = (value: unknown): boolean => /^-?\d+(\.\d+)?$/.test(String(value));

function matches(root: unknown, [path, wanted]: [string, Condition[string]]): boolean {
  const value = pick(root, path);
  const found = path.includes('*') && isContainer(value) ? Object.values(value) : [value];
  if (wanted === 'number') return found.some(isNumber);
  if (wanted === 'text')
    return found.some((each) => typeof each === 'string' && each !== '' && !isNumber(each));
  if (wanted === 'filled') return found.some((each) => !isEmpty(each) && Number(each) !== 0);
  if (wanted === 'day') return found.some((each) => /^\d{4}-\d\d-\d\d$/.test(String(each)));
  return found.some((each) =>
    wanted === true ? each !== undefined : wanted.some((one) => isRespelled(one, each)),
  );
}

export const hasAll = (root: unknown, condition: Condition = {}): boolean =>
  Object.entries(condition).every((entry) => matches(root, entry));

/** A value that is left out matches nothing here, not even an empty one. */
export const hasAny = (root: unknown, condition: Condition): boolean =>
  Object.entries(condition).some((entry) => matches(root, [entry[0], true]) && matches(root, entry));

/** Puts each value in place of the text that names it, such as "{id}". */
export function withValues<Template>(
  template: Template,
  values: Readonly<Record<string, unknown>>,
): Template {
  return JSON.parse(JSON.stringify(template), (_, each) =>
    typeof each === 'string' && Object.hasOwn(values, each) ? values[each] : each,
  );
}
