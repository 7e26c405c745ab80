import type { CallContext, CallRequest } from '../../calls/call.js';
import type { Ability } from '../../catalog/ability.js';
import type { View } from '../../policy/view.js';
import { asObject, type JsonObject } from '../../util/json.js';
import type { SurfaceSession } from '../session.js';

/**
 * Clients fetch resources and prompts without asking anyone, so one that declares a write is not offered. Most
 * declare nothing, and policy treats those as it does any unproven write.
 */
export function offered(view: View, kind: 'resource' | 'prompt'): Ability[] {
  return view.abilities.filter(
    (ability) => ability.kind === kind && (ability.effect === 'read' || ability.effectBasis === 'unproven'),
  );
}

/** The official adapter's keys, under `meta.mcp` or else at the top of `meta`. */
export function conventions({ meta }: Ability): JsonObject {
  return { ...meta, ...asObject(meta.mcp) };
}

export async function fetchOffered(
  session: SurfaceSession,
  request: Pick<CallRequest, 'name' | 'input'>,
  { client, signal }: CallContext,
): Promise<unknown> {
  return (await session.runCall({ ...request, site: session.site().name }, { client, signal })).value;
}
