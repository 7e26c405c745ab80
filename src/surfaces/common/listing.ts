import { inputSignature } from '../../calls/arguments.js';
import type { Ability } from '../../catalog/ability.js';
import type { JsonObject } from '../../util/json.js';

/** An ability in a list. With room for its signature, it is ready to call. */
export function listed(ability: Ability, signatureLength = 0): JsonObject {
  const { name, effect, card } = ability;
  return {
    name,
    summary: card.summary,
    effect,
    input: signatureLength > 0 ? inputSignature(ability, signatureLength) : undefined,
    deprecated: card.deprecated || undefined,
  };
}
