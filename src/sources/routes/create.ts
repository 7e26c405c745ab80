import type { RestRequest } from '../../site/rest.js';
import { asObject, isObject, type JsonObject, pickFields, valueAt } from '../../util/json.js';
import type { WriteContext } from '../../writes/context.js';
import { createStep, type Planner } from '../../writes/plan.js';
import type { Saved } from '../../writes/record-type.js';
import { behaviourOf, type KnownRoute, knownRoute } from './behaviour.js';
import { watchCreate } from './packed/failed-create.js';
import { fieldRules } from './packed/fields.js';
import { checkGuards } from './packed/guards.js';
import { refuseWithoutEffect } from './packed/no-effect.js';
import { placeholderNotes } from './packed/placeholders.js';
import { judgeOf, recordTypeOf, send } from './record-type.js';
import { argumentOf, findRoute, labelOf, type RouteRecord, typeNameOf } from './records.js';
import { argumentsIn } from './request.js';
import { bodyOf, leanRecord, plainRecord, type Shown } from './results.js';
import { routeOf } from './run.js';
import { toRecord } from './to-record.js';

const NOT_REMOVABLE = 'It is not known that deleting it would take back all that creating it did.';

/** Plans a create, whose answer is compared with what was sent. It can be undone if the pack says how to delete it. */
export function planCreate(
  known: KnownRoute,
  input: JsonObject,
  request: RestRequest,
  shown: Shown,
): Planner {
  const { ability, snapshot, mask, rules } = known;
  const route = routeOf(ability);
  const updater = rules.record && findRoute(known, 'update', `${route.path}/{id}`);
  const item = updater ? knownRoute(updater, snapshot, mask) : known;
  const itemType = updater && recordTypeOf(item);
  const given = argumentsIn(route, input);

  async function create(context: WriteContext): Promise<Saved<JsonObject>> {
    const explain = await watchCreate(known, input, context);
    const response = await send(known, request, 'create', context).catch(async (error) => {
      throw await explain(error);
    });
    const body = bodyOf(response);
    const answer = rules.operation?.answer ? valueAt(body, rules.operation.answer) : body;
    const record = toRecord(item, answer);
    const own =
      record.details.id ?? (updater && record.details[Object.keys(routeOf(updater).parameters).at(-1) ?? '']);
    const notes = rules.record
      ? placeholderNotes(known, {}, record.fields)
      : doubtsAbout(known, given, answer);
    if (typeof own !== 'number' && typeof own !== 'string') return { answer, notes };

    const parents = Object.keys(route.parameters).map((name) => input[name]);
    const id = parents.length > 0 ? [...parents, own].join('/') : own;
    const answered = { ...record, type: itemType ?? type, id };
    // An undo compares the item with this record, so it must be in the form that a read gives.
    const needsRead = itemType && routeOf(item.ability).readable !== 'edit';
    return {
      answer,
      notes,
      after: needsRead ? await itemType.read(id, context).catch(() => answered) : answered,
    };
  }

  const type: RouteRecord = {
    name: `${typeNameOf(ability)}/{}`,
    label: labelOf(ability),
    access: { create: ability.name },
    undo: { hasHiddenEffects: true },
    sending: { batches: rules.record?.batch },
    read: () => Promise.reject(new Error('This item cannot be read.')),
    async check(step, context) {
      const remarks = await checkGuards(known, input, context);
      await refuseWithoutEffect(known, input, given, context);
      const losses = rules.record ? await behaviourOf(known).losses(step, context) : [];
      const irreversible = remarks.irreversible ?? (itemType?.access.delete ? undefined : NOT_REMOVABLE);
      return { ...remarks, losses: [...(remarks.losses ?? []), ...losses], irreversible };
    },
    write: (step, context) =>
      step.action === 'create' ? create(context) : Promise.reject(new Error(NOT_REMOVABLE)),
    judge: judgeOf(known),
  };
  return async () => ({
    steps: [createStep(type, mask(given, ability))],
    result([outcome]) {
      const answer = outcome?.answer;
      if (!isObject(answer)) return answer;
      // Settings are shown as their plain values, as after an update.
      const settings = pickFields(outcome?.after?.fields ?? {}, (_, name) => {
        const { from, merges } = fieldRules(known, name);
        return Boolean(from && merges);
      });
      return 'id' in answer || shown.usual
        ? leanRecord({ ...answer, ...settings }, Object.keys(given), shown)
        : plainRecord(answer);
    },
  });
}

/** A route that declares no arguments takes any, and says nothing of those that it does not know. */
function doubtsAbout({ ability }: KnownRoute, given: JsonObject, answer: unknown): string[] {
  if (asObject(answer).id === null) return ['The answer has no id, so the plugin may not have saved it.'];
  const text = JSON.stringify(answer ?? null);
  const unseen = Object.keys(given).filter(
    (name) =>
      !argumentOf(ability, name) &&
      !(name in asObject(answer)) &&
      typeof given[name] === 'string' &&
      !text.includes(JSON.stringify(given[name])),
  );
  return unseen.length > 0
    ? [`The answer does not show ${unseen.join(', ')}, which the plugin may have ignored. Read the new item.`]
    : [];
}
