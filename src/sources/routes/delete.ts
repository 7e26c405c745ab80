import type { RestRequest } from '../../site/rest.js';
import { SiteError } from '../../util/errors.js';
import { asObject, type JsonObject } from '../../util/json.js';
import type { Planner } from '../../writes/plan.js';
import { type KnownRoute, knownRoute } from './behaviour.js';
import { applyGuards } from './packed/guards.js';
import { findRoute, labelOf, type RouteRecord, recordIdOf, typeNameOf } from './records.js';
import { bodyOf, leanRecord } from './results.js';
import { routeOf } from './run.js';
import { toRecord } from './to-record.js';

const TRASH_OR_NOT = 'The plugin decides whether it goes to a trash or is deleted for good.';

/**
 * Plans the delete of a record that can be read, so that whoever confirms it sees its title. Many plugins answer with
 * the record as it was, whether they trashed or deleted it, so it is read again afterwards.
 */
export function planDelete(known: KnownRoute, input: JsonObject, request: RestRequest): Planner | undefined {
  const { ability, snapshot, mask } = known;
  const reader = findRoute(known, 'get', routeOf(ability).path);
  if (!reader) return undefined;
  const id = recordIdOf(ability, input);
  const type: RouteRecord = {
    name: typeNameOf(ability),
    label: labelOf(ability),
    access: { read: reader.name, delete: ability.name },
    undo: { hasHiddenEffects: true },
    async read(_, { rest }) {
      const body = bodyOf(await rest.request({ route: request.route }));
      return { ...toRecord(knownRoute(reader, snapshot, mask), body), type, id };
    },
    async check({ before }) {
      const remarks = applyGuards(known, input, before?.details ?? {});
      return { ...remarks, irreversible: remarks.irreversible ?? TRASH_OR_NOT };
    },
    async write({ before }, context) {
      const { status, ...answer } = asObject(bodyOf(await context.rest.request(request)));
      // The delete has happened, whatever becomes of this read.
      const left = await type.read(id, context).catch(() => undefined);
      const isAsBefore = left && before && JSON.stringify(left.details) === JSON.stringify(before.details);
      const note = isAsBefore
        ? 'It reads exactly as it did before, so the plugin may not have deleted it.'
        : left?.details.status === 'trash'
          ? 'It is in the trash, where the plugin still gives it by its id.'
          : 'The plugin still gives it, so it may be in a trash.';
      return { answer: leanRecord(left?.details ?? answer, []), notes: left && [note] };
    },
  };
  return async (context) => {
    // A route may refuse to give what it will still delete, such as an item in its trash.
    const before = await type.read(id, context).catch((error) => {
      if (error instanceof SiteError && error.fault === 'refused') return undefined;
      throw error;
    });
    return {
      steps: [{ action: 'delete', type, id, before, fields: {} }],
      result: ([outcome]) => outcome?.answer,
    };
  };
}
