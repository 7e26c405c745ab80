import type { Ability } from '../../catalog/ability.js';
import type { RestRequest, RestResponse } from '../../site/rest.js';
import { messageOf, SiteError } from '../../util/errors.js';
import { asObject, type JsonObject, pickFields } from '../../util/json.js';
import type { WriteContext } from '../../writes/context.js';
import { isSameValue, type PlannedStep } from '../../writes/plan.js';
import type { RecordId, Saved, StoredRecord } from '../../writes/record-type.js';
import { holdsAll, isRespelled } from '../../writes/verify.js';
import { behaviourOf, type KnownRoute } from './behaviour.js';
import { checkUpdate } from './check.js';
import { sendInBatch } from './packed/batch.js';
import { withValues } from './packed/conditions.js';
import { postTextRequest } from './packed/post-text.js';
import { collectionOf } from './packed/rules.js';
import { readItem, readListed, readsMany } from './reading.js';
import { findRoute, labelOf, pathInputOf, type RouteRecord, typeNameOf } from './records.js';
import { requestFor } from './request.js';
import { bodyOf } from './results.js';
import { routeOf } from './run.js';
import { toRecord } from './to-record.js';

/** What an update writes, if it can also be read. */
export function recordTypeOf(known: KnownRoute): RouteRecord | undefined {
  const { ability, rules } = known;
  const { kind, path } = routeOf(ability);
  const reader =
    findRoute(known, 'get', path) ?? (rules.record?.list && findRoute(known, 'list', collectionOf(path)));
  if (kind !== 'update' || !reader) return undefined;
  const remover = removerOf(known);
  const recordOf = (id: RecordId, body: unknown) => ({ type, id, ...toRecord(known, body) });

  const type: RouteRecord = {
    name: typeNameOf(ability),
    label: labelOf(ability),
    access: { read: reader.name, update: ability.name, delete: remover?.name },
    undo: { hasHiddenEffects: true },
    sending: { batches: rules.record?.batch },
    read: async (id, context) => recordOf(id, await readItem(known, id, context)),
    readMany: async (ids, context) =>
      readsMany(known)
        ? [...(await readListed(known, ids, context))].map(([id, item]) => recordOf(id, item))
        : [],
    check: async (step, context) => (step.action === 'update' ? checkUpdate(known, step, context) : {}),
    write: (step, context) =>
      step.action === 'delete' ? remove(known, remover, step, context) : update(known, step, context),
    judge: (difference) => judgeOf(known)(difference),
  };
  return type;
}

export function judgeOf(known: KnownRoute): NonNullable<RouteRecord['judge']> {
  return (difference) => {
    const { planned, stored, before } = difference;
    // The answer to a create need not show every argument.
    const isSame = isRespelled(planned, stored) || (!before && stored === undefined);
    return isSame ? { is: 'same' } : behaviourOf(known).judge(difference);
  };
}

/** Sends a write through the plugin's batch route, if it has one and other writes start with it. */
export function send(
  { rules }: KnownRoute,
  request: RestRequest,
  action: 'create' | 'update',
  context: WriteContext,
): Promise<RestResponse> {
  return rules.record?.batch ? sendInBatch(request, action, context) : context.rest.request(request);
}

async function update(
  known: KnownRoute,
  step: PlannedStep<JsonObject>,
  context: WriteContext,
): Promise<Saved<JsonObject>> {
  const { ability, snapshot, rules } = known;
  const { type, before, fields } = step;
  if (!before) throw new Error('The step has no record to update.');
  const { id, details } = before;
  const route = routeOf(ability);
  const args = pickFields(behaviourOf(known).argumentsOf(step), (value) => value !== undefined);
  const input = { ...rules.operation?.defaults, ...args, ...pathInputOf(ability, id) };
  const textOnly = postTextRequest(known, step);
  const response = await (textOnly
    ? context.rest.request(textOnly)
    : send(known, requestFor(route, input, snapshot.facts.namespaces ?? []), 'update', context));
  const answered = { type, id, ...toRecord(known, bodyOf(response)) };
  // A route that keeps to WordPress's conventions answers with the record as it has been stored.
  const isWhole =
    !textOnly &&
    route.readable === 'edit' &&
    Object.keys(details).every((name) => name in answered.details || !(name in before.fields));
  const after = isWhole ? answered : await type.read(id, context).catch(notReadBack);
  return withUnreadFields(before, after, behaviourOf(known).valuesOf(after.details), fields);
}

/** The ability that deletes a new item without a trace, if the pack knows of one. */
function removerOf(known: KnownRoute): Ability | undefined {
  const { remove } = known.rules.record ?? {};
  const { namespace, path } = routeOf(known.ability);
  if (!remove) return undefined;
  return remove.path
    ? findRoute(known, 'action', `/${namespace}${remove.path}`)
    : findRoute(known, 'delete', path);
}

async function remove(
  { ability, snapshot, rules }: KnownRoute,
  remover: Ability | undefined,
  { id }: PlannedStep<JsonObject>,
  { rest }: WriteContext,
): Promise<Saved<JsonObject>> {
  if (!remover) throw new Error('No pack says how to delete this item.');
  const { path, input = {} } = rules.record?.remove ?? {};
  const args = { ...withValues(input, { '{id}': id }), ...(!path && pathInputOf(ability, id)) };
  const response = await rest.request(requestFor(routeOf(remover), args, snapshot.facts.namespaces ?? []));
  return { answer: { id: asObject(bodyOf(response)).id ?? id } };
}

/** A field that cannot be read back counts as changed, so that the write is on record. */
function withUnreadFields(
  before: StoredRecord<JsonObject>,
  after: StoredRecord<JsonObject>,
  /** The values of `after`, secrets included. */
  values: JsonObject,
  sent: JsonObject,
) {
  const isUnread = (name: string) =>
    !Object.hasOwn(after.fields, name) && !(name in before.fields && !(name in values));
  const unread = pickFields(sent, (value, name) => value !== null && isUnread(name));
  const unseen = Object.keys(unread).filter(
    (name) => !holdsAll(values[name] ?? after.details[name], unread[name]),
  );
  const mayBeIgnored = unseen.length > 0 && isSameValue(before.fields, after.fields);
  return {
    after: { ...after, fields: { ...after.fields, ...unread } },
    notes: mayBeIgnored
      ? [`It reads as it did before, so the plugin may have ignored ${unseen.join(', ')}.`]
      : [],
  };
}

/** Whatever stopped the read, it does not mean that the write was refused. */
function notReadBack(error: unknown): never {
  const message = `The plugin took the write, but it could not be read back: ${messageOf(error)}`;
  throw new SiteError('not_verified', message, { fault: 'unanswered' });
}
