import type { Ability } from '../../catalog/ability.js';
import type { RestRequest } from '../../site/rest.js';
import { AdapterError } from '../../util/errors.js';
import { asObject, asStrings } from '../../util/json.js';
import { queryObstacle } from './query-fitness.js';

export const ABILITIES_NAMESPACE = 'wp-abilities/v1';

/** The request that runs an ability through core's own route. */
export function coreRunRequest(ability: Ability, input: unknown): RestRequest {
  const route = `/${ABILITIES_NAMESPACE}/abilities/${ability.name}/run`;
  const method = methodOf(ability);
  if (method === 'POST') return { route, method, body: { input } };
  if (input === undefined) return { route, method };

  const obstacle = queryObstacle(input, ability.inputSchema);
  if (obstacle) {
    throw new AdapterError(
      'input_not_sendable',
      `WordPress takes this ability's input in a URL (${method}), and ${obstacle}. Nothing was sent.`,
      { hint: 'Change the input. With the companion plugin on the site, any input can be sent.' },
    );
  }
  return { route, method, query: { input } };
}

/** What "no arguments" must be sent as: nothing, unless WordPress would then refuse the missing input. */
export function withoutArguments(ability: Ability): unknown {
  const schema = asObject(ability.inputSchema);
  const types = asStrings(schema.type);
  if (Object.keys(schema).length === 0 || (schema.default ?? null) !== null || types.includes('null'))
    return undefined;
  return types.includes('array') && !types.includes('object') ? [] : {};
}

/** Core reads the raw annotations by PHP's truthiness, whatever effect we give the ability. */
function methodOf(ability: Ability): 'GET' | 'POST' | 'DELETE' {
  const { readonly, destructive, idempotent } = asObject(ability.meta.annotations);
  if (isTruthyInPhp(readonly)) return 'GET';
  return isTruthyInPhp(destructive) && isTruthyInPhp(idempotent) ? 'DELETE' : 'POST';
}

function isTruthyInPhp(value: unknown): boolean {
  return Array.isArray(value) ? value.length > 0 : Boolean(value) && value !== '0';
}
