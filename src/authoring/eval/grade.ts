import { asObject, isObject } from '../../util/json.js';
import type { Calls } from './stage.js';
import type { Task } from './task.js';

export interface Grade {
  /** It called one of the right abilities, if there is any, and tried no other write. */
  readonly rightTool: boolean;
  /** The share of the expected arguments that its best call had. Undefined if it called no right ability. */
  readonly parameters: number | undefined;
  readonly wrongParameters: readonly string[];
}

export function grade({ relevant, input: expected = {} }: Task, { called, valid }: Calls): Grade {
  const isRight = ({ name }: { name: string }) => relevant.includes(name);
  const strayed = called.some((call) => call.effect && call.effect !== 'read' && !isRight(call));
  if (!called.some(isRight))
    return { rightTool: relevant.length === 0 && !strayed, parameters: undefined, wrongParameters: [] };
  const keys = Object.keys(expected);
  const [wrong] = valid
    .filter(isRight)
    .map(({ input }) => keys.filter((key) => !matches(expected[key], asObject(input)[key])))
    .sort((a, b) => a.length - b.length);
  return {
    rightTool: !strayed,
    parameters: wrong ? 1 - wrong.length / (keys.length || 1) : 0,
    wrongParameters: wrong ?? keys,
  };
}

/** An object may have more members than expected. As for WordPress, 7 and "7" are the same. */
function matches(expected: unknown, given: unknown): boolean {
  if (Array.isArray(expected))
    return (
      Array.isArray(given) &&
      given.length === expected.length &&
      expected.every((item, at) => matches(item, given[at]))
    );
  if (isObject(expected))
    return isObject(given) && Object.entries(expected).every(([key, child]) => matches(child, given[key]));
  if (expected === null) return given === null || given === undefined;
  return typeof given !== 'object' && given !== undefined && String(given) === String(expected);
}
