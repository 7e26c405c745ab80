import type { RestClient } from '../../site/rest.js';
import type { JsonObject } from '../../util/json.js';
import type { Planner } from '../../writes/plan.js';
import type { RunResult } from '../source.js';
import { planGuardedAction } from './action.js';
import type { KnownRoute } from './behaviour.js';
import { planCreate } from './create.js';
import { planDelete } from './delete.js';
import { recordTypeOf } from './record-type.js';
import { requestFor } from './request.js';
import { fieldsNamedBy } from './results.js';
import { routeOf, runRoute, withPageSize } from './run.js';
import { planUpdate } from './update.js';
import { requireReadableValues } from './values.js';

type Call = { readonly plan: Planner } | { send(rest: RestClient, signal?: AbortSignal): Promise<RunResult> };

/** Checks a call, and chooses how it is planned. `fields` are the paths that the caller wants of its result. */
export function prepareCall(known: KnownRoute, given: JsonObject, fields: readonly string[]): Call {
  const { ability, snapshot, rules } = known;
  const route = routeOf(ability);
  const { defaults, show, guards = [] } = rules.operation ?? {};
  const input = withPageSize(ability, { ...defaults, ...given });
  requireReadableValues(input, rules.amounts);
  const request = requestFor(route, input, snapshot.facts.namespaces ?? []);
  const shown = { asked: fieldsNamedBy(fields), usual: show };

  const type = recordTypeOf(known);
  if (type) return { plan: planUpdate(known, type, input, shown) };
  if (route.kind === 'create') return { plan: planCreate(known, input, request, shown) };
  const deletion = route.kind === 'delete' && planDelete(known, input, request);
  if (deletion) return { plan: deletion };
  if (guards.length > 0 && ability.effect !== 'read')
    return { plan: planGuardedAction(known, input, request, shown) };
  return { send: (rest, signal) => runRoute(rest, known, input, { ...request, signal }, shown) };
}
