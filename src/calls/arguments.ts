import type { Ability } from '../catalog/ability.js';
import { oncePerAbility } from '../catalog/per-ability.js';
import { checkArguments, repairSchema, SchemaError, signature } from '../schema/index.js';
import { AdapterError } from '../util/errors.js';
import { isObject } from '../util/json.js';
import type { CallRequest } from './call.js';

export const CONFIRM = '_confirm';

/** `_confirm` is reserved everywhere, and models also put it among the ability's own arguments. */
export function liftConfirmation(request: CallRequest): CallRequest {
  if (!isObject(request.input) || !Object.hasOwn(request.input, CONFIRM)) return request;
  const { [CONFIRM]: inside, ...input } = request.input;
  return { ...request, input, confirm: request.confirm ?? (typeof inside === 'string' ? inside : undefined) };
}

/** The input with the types that WordPress expects, or undefined for no arguments. */
export function checkedInput(ability: Ability, input: unknown): unknown {
  const checked = checkArguments(ability.inputSchema, input, { fixed: ability.fixedArguments });
  if (checked.ok) return checked.input;
  throw new AdapterError('invalid_arguments', checked.problems.join('\n'), { hint: acceptedInput(ability) });
}

export function acceptedInput(ability: Ability): string {
  return `${ability.name} takes ${inputSignature(ability, 700)}`;
}

/** The ability's input in one line. `…` marks what did not fit. */
export const inputSignature = oncePerAbility((ability, maxLength: number): string => {
  try {
    return signature(repairSchema(ability.inputSchema, { fixed: ability.fixedArguments }).schema, {
      maxLength,
    });
  } catch (error) {
    if (error instanceof SchemaError) return '{…}';
    throw error;
  }
});
