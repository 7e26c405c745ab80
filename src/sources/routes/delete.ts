import type { Ability } from '../../catalog/ability.js';
import type { PlanContext, Planner } from '../../catalog/plan.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import type { RestRequest } from '../../catalog/source.js';
import { deleteStep } from '../../plans/steps.js';
import { SiteError } from '../../util/errors.js';
import { asObject, type JsonObject } from '../../util/json.js';
import { findReader, labelOf, type Mask, type RouteRecord, recordIdOf, toRecord } from './records.js';
import { bodyOf, leanRecord } from './results.js';
import { routeOf } from './run.js';

/**
 * Plans the delete of a record that can be read, so that whoever confirms it sees its title. Many plugins answer with
 * the record as it was, whether they trashed or deleted it, so it is read again afterwards.
 */
export function planDelete(
  ability: Ability,
  snapshot: Snapshot,
  input: JsonObject,
  request: RestRequest,
  mask: Mask,
): Planner | undefined {
  const reader = routeOf(ability).kind === 'delete' && findReader(ability, snapshot);
  if (!reader) return undefined;
  const id = recordIdOf(ability, input);
  // A route may refuse to give what it will still delete, such as an item in its trash.
  const find = ({ rest }: PlanContext) =>
    rest
      .request({ route: request.route })
      .then((response) => toRecord(reader, bodyOf(response), mask))
      .catch((error) => {
        if (error instanceof SiteError && error.fault === 'refused') return undefined;
        throw error;
      });

  let result: JsonObject = {};
  const type: RouteRecord = {
    name: ability.name,
    label: labelOf(ability),
    abilities: { read: reader.name, delete: ability.name },
    read: async (_, context) => ({ title: '', details: {}, ...(await find(context)), type, id, fields: {} }),
    check: async () => ({
      irreversible: 'The plugin decides whether it goes to a trash or is deleted for good.',
    }),
    async write(_, context) {
      const { status, ...answer } = asObject(bodyOf(await context.rest.request(request)));
      // The delete has happened, whatever becomes of this read.
      const left = await find(context).catch(() => undefined);
      result = leanRecord(left?.details ?? answer, []);
      return { notes: left && ['The plugin still gives it, so it may be in a trash.'] };
    },
  };
  return async ({ read }) => ({ steps: [deleteStep(await read(type, id))], result: () => result });
}
