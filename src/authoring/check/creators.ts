import type { Ability } from '../../catalog/ability.js';
import { parseJson } from '../../schema/json.js';
import { asObject } from '../../util/json.js';
import { singularWords } from './inputs.js';

const CREATES = /^(create|add|insert|new)$/;

/** The ability that makes the thing another one works on: `shop/create-coupon` for `shop/delete-coupon`. */
export function creatorFor(ability: Ability, all: readonly Ability[]): Ability | undefined {
  const words = singularWords(ability.name);
  const nounsOf = ({ name }: Ability) => singularWords(name).filter((word) => !CREATES.test(word));
  return all
    .filter((other) => other !== ability && other.namespace === ability.namespace)
    .filter(({ name }) => singularWords(name).some((word) => CREATES.test(word)))
    .filter((other) => nounsOf(other).length > 0 && nounsOf(other).every((noun) => words.includes(noun)))
    .sort((a, b) => nounsOf(b).length - nounsOf(a).length)[0];
}

/** The ID in a creator's result: the result itself, a field of it, or a field one level down. */
export function createdId(answer: string): number | undefined {
  const result = parseJson(answer);
  const fields = [result, ...Object.values(asObject(result))].flatMap((each) =>
    Object.entries(asObject(each)),
  );
  const named = (pattern: RegExp) => fields.filter(([key]) => pattern.test(key)).map(([, value]) => value);
  return [result, ...named(/^id$/i), ...named(/_id$/)].find(
    (id): id is number => Number.isInteger(id) && Number(id) > 0,
  );
}
