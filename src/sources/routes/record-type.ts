import type { Ability } from '../../catalog/ability.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import { messageOf, SiteError } from '../../util/errors.js';
import { asObject, asStrings, type JsonObject, pickFields } from '../../util/json.js';
import { isSameValue } from '../../writes/plan.js';
import type { RecordId, StoredRecord } from '../../writes/record-type.js';
import { holdsAll } from '../../writes/verify.js';
import { checkUpdate } from './check.js';
import { judge } from './judge.js';
import {
  argumentOf,
  findReader,
  labelOf,
  type Mask,
  pathInputOf,
  type RouteRecord,
  toRecord,
  typeNameOf,
} from './records.js';
import { pathFor, requestFor } from './request.js';
import { bodyOf } from './results.js';
import { readRecord, routeOf } from './run.js';
import { isKnownAsStored, isPlainValue, isRelated, toArgument } from './stored-values.js';

/** What an update writes, if its path can also be read. */
export function recordTypeOf(ability: Ability, snapshot: Snapshot, mask: Mask): RouteRecord | undefined {
  const route = routeOf(ability);
  const reader = route.kind === 'update' && findReader(ability, snapshot);
  if (!reader) return undefined;
  const { namespaces = [] } = snapshot.facts;
  const readsStored = route.readable === 'edit';
  // WordPress refuses an update without these, or sets them to their defaults.
  const needed = [...asStrings(asObject(ability.inputSchema).required), ...(route.defaulted ?? [])];
  const recordOf = (id: RecordId, body: unknown) => ({ type, id, ...toRecord(ability, body, mask) });

  const type: RouteRecord = {
    name: typeNameOf(ability),
    label: labelOf(ability),
    access: { read: reader.name, update: ability.name },
    undo: { hasHiddenEffects: true },
    async read(id, { rest }) {
      const request = { route: pathFor(route, pathInputOf(ability, id), namespaces) };
      return recordOf(id, bodyOf(await readRecord(rest, route, request)));
    },
    check: (step, context) => checkUpdate(step, ability, needed, context),
    async write({ before, fields, options }, context) {
      if (!before) throw new Error('The step has no record to update.');
      const { id, details: stored } = before;
      const sent = Object.keys({ ...fields, ...options });
      // A route outside WordPress's conventions may take a start only with its end.
      const goesAlong = (_: unknown, name: string) =>
        !readsStored &&
        argumentOf(ability, name) !== undefined &&
        isRelated(name, sent) &&
        isKnownAsStored(before, name);
      const values = {
        ...pickFields(before.fields, goesAlong),
        ...pickFields(stored, (value, name) => needed.includes(name) && isPlainValue(value)),
        ...options,
        ...pickFields(fields, (_, name) => !Object.hasOwn(options ?? {}, name)),
      };
      const args = Object.entries(values)
        .map(([name, value]) => [name, toArgument(value, stored[name], argumentOf(ability, name) ?? {})])
        .filter(([, value]) => value !== undefined);
      const request = requestFor(
        route,
        { ...Object.fromEntries(args), ...pathInputOf(ability, id) },
        namespaces,
      );
      const answered = recordOf(id, bodyOf(await context.rest.request(request)));
      // A route that keeps to WordPress's conventions answers with the record as it has been stored.
      const isWhole = readsStored && Object.keys(stored).every((name) => name in answered.details);
      return withUnreadFields(
        before,
        isWhole ? answered : await type.read(id, context).catch(notReadBack),
        fields,
      );
    },
    judge: (difference) => judge(difference, ability),
  };
  return type;
}

/** A field that cannot be read back counts as changed, so that the write is on record. */
function withUnreadFields(
  before: StoredRecord<JsonObject>,
  after: StoredRecord<JsonObject>,
  sent: JsonObject,
) {
  const isUnread = (name: string) =>
    !Object.hasOwn(after.fields, name) && !(name in before.fields && !(name in after.details));
  const unread = pickFields(sent, (value, name) => value !== null && isUnread(name));
  const unseen = Object.keys(unread).filter((name) => !holdsAll(after.details[name], unread[name]));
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
  const message = `The plugin took the update, but it could not be read back: ${messageOf(error)}`;
  throw new SiteError('not_verified', message, { fault: 'unanswered' });
}
