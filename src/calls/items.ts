import type { Ability } from '../catalog/ability.js';
import type { Snapshot } from '../catalog/snapshot.js';
import type { Site } from '../sessions/site.js';
import { AdapterError, asAdapterError } from '../util/errors.js';
import { checkedInput } from './arguments.js';
import type { CallItem, CallRequest } from './call.js';

export const MAX_ITEMS = 500;
const MAX_READS = 100;
const PROBLEMS_NAMED = 10;

/** Checks every input of a request before any is sent. */
export function checkedItems(
  request: CallRequest,
  ability: Ability,
  site: Site,
  snapshot: Snapshot,
): CallItem[] {
  const check = (given: unknown): CallItem => {
    const input = checkedInput(ability, given);
    return { input, prepared: site.prepare(ability, input, snapshot, request.fields) };
  };
  if (request.inputs === undefined) return [check(request.input)];

  const items: CallItem[] = [];
  const errors = listedInputs(request, ability).map((given) => {
    try {
      items.push(check(given));
      return undefined;
    } catch (error) {
      return asAdapterError(error);
    }
  });
  if (items.length < errors.length) throw refusalOfAll(errors);
  return items;
}

/** One error for a call of which some items are refused. `errors` has a place for each item. */
export function refusalOfAll(errors: readonly (AdapterError | undefined)[]): AdapterError {
  const refused = errors.flatMap((error, index) => (error ? [{ error, index }] : []));
  const lines = refused
    .slice(0, PROBLEMS_NAMED)
    .map(({ error, index }) => `inputs[${index}]: ${error.message}`);
  const others = refused.slice(PROBLEMS_NAMED).map(({ index }) => index);
  if (others.length > 0) lines.push(`Also refused: inputs ${others.join(', ')}.`);
  const { code = 'invalid_arguments', hint = 'Correct or leave out those, and repeat the call.' } =
    refused[0]?.error ?? {};
  return new AdapterError(code, [...lines, `None of the ${errors.length} inputs was sent.`].join('\n'), {
    hint,
  });
}

function listedInputs({ input, inputs }: CallRequest, { effect }: Ability): readonly unknown[] {
  const refuse = (message: string, hint?: string) => new AdapterError('invalid_arguments', message, { hint });
  // Strict dialects make a model fill every parameter.
  if (Object.keys(input ?? {}).length > 0) throw refuse('Give input or inputs, not both.');
  if (!Array.isArray(inputs) || inputs.length === 0)
    throw refuse('inputs must be a list, with one input for each item.');
  const most = effect === 'read' ? MAX_READS : MAX_ITEMS;
  if (inputs.length > most)
    throw refuse(
      `inputs has ${inputs.length} items, and the limit is ${most}. Nothing was sent.`,
      'Send them in several calls.',
    );
  return inputs;
}
