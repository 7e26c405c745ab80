import type { Ability } from '../../catalog/ability.js';
import type { PlanContext, RecordId, Step, StoredRecord } from '../../catalog/plan.js';
import { refundsByStatus } from '../../catalog/risk.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import { isSameValue, pickFields } from '../../plans/steps.js';
import { holdsAll } from '../../plans/verify.js';
import { AdapterError, messageOf, SiteError } from '../../util/errors.js';
import { asObject, asStrings, type JsonObject } from '../../util/json.js';
import { judge } from './judge.js';
import {
  argumentOf,
  findReader,
  labelOf,
  type Mask,
  pathInputOf,
  type RouteRecord,
  toRecord,
} from './records.js';
import { pathFor, requestFor } from './request.js';
import { FOLLOWS_OTHERS, isRelated, lostValues, resetFields } from './resets.js';
import { bodyOf } from './results.js';
import { readRecord, routeOf } from './run.js';
import { haveSameForm, isPlainValue, looksDisplayed, toArgument } from './stored-values.js';

/** What an update writes, if its path can also be read. The type has the ability's name. */
export function recordTypeOf(ability: Ability, snapshot: Snapshot, mask: Mask): RouteRecord | undefined {
  const route = routeOf(ability);
  const reader = route.kind === 'update' && findReader(ability, snapshot);
  if (!reader) return undefined;
  const { namespaces = [] } = snapshot.facts;
  const readsStored = route.readable === 'edit';
  // WordPress refuses an update without these, or sets them to their defaults.
  const needed = [...asStrings(asObject(ability.inputSchema).required), ...(route.defaulted ?? [])];

  const isDeclared = (name: string) => argumentOf(ability, name) !== undefined;
  const recordOf = (id: RecordId, body: unknown) => ({ type, id, ...toRecord(ability, body, mask) });

  const send = async (id: RecordId, values: JsonObject, stored: JsonObject, context: PlanContext) => {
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
    return isWhole ? answered : type.read(id, context).catch(notReadBack);
  };

  const type: RouteRecord = {
    name: ability.name,
    label: labelOf(ability),
    abilities: { read: reader.name, update: ability.name },
    async read(id, { rest }) {
      const request = { route: pathFor(route, pathInputOf(ability, id), namespaces) };
      return recordOf(id, bodyOf(await readRecord(rest, route, request)));
    },
    async check(step, context) {
      if ('status' in step.fields && [step.before?.fields.status, step.fields.status].includes('trash'))
        throw trashByStatus(context);
      const lost = needed.find(
        (name) => !(name in step.fields) && !readsStored && looksDisplayed(step.before?.details[name]),
      );
      if (lost) throw wouldLose(lost);
      return { irreversible: whyIrreversible(step, readsStored) };
    },
    async write({ before, fields, options }, context) {
      if (!before) throw new Error('The step has no record to update.');
      const { id } = before;
      const stored = before.details;
      const sent = Object.keys({ ...fields, ...options });
      // A route outside WordPress's conventions may take a start only with its end.
      const goesAlong = (value: unknown, name: string) =>
        isDeclared(name) && !FOLLOWS_OTHERS.test(name) && !looksDisplayed(value) && isRelated(name, sent);
      const values = {
        ...(!readsStored && pickFields(before.fields, goesAlong)),
        ...pickFields(stored, (value, name) => needed.includes(name) && isPlainValue(value)),
        ...fields,
        ...options,
      };
      let after = await send(id, values, stored, context);
      const repairs = readsStored ? {} : resetFields(before, after, sent, isDeclared);
      // If this fails, the first write still stands, and verifying it names what was lost.
      if (Object.keys(repairs).length > 0)
        after = await send(id, { ...values, ...repairs }, stored, context).catch(() => after);
      // What cannot be read back counts as changed, so that the write is on record.
      const unread = pickFields(
        fields,
        (value, name) => value !== null && !Object.hasOwn(after.fields, name),
      );
      const lost = readsStored ? [] : lostValues(before, after, sent);
      return {
        after: { ...after, fields: { ...after.fields, ...unread } },
        notes: [
          ...doubts(before, after, unread),
          ...lost.map((name) => `The plugin also emptied ${name}, which cannot be put back from here.`),
        ],
      };
    },
    judge: (difference) => judge(difference, readsStored),
  };
  return type;
}

/** A status alone neither trashes nor restores what belongs to an item, such as its variants or its comments. */
function trashByStatus({ adminUrl, companion }: PlanContext): AdapterError {
  const toRestore = companion.includes('posts')
    ? 'To restore it, give wp/update-content its id and a status.'
    : `A person can restore it at ${adminUrl}.`;
  return new AdapterError(
    'restore_needs_wp_admin',
    'An update cannot move an item into or out of the trash. Nothing was sent.',
    {
      hint: `To trash it, use the ability that deletes. ${toRestore}`,
    },
  );
}

/** Fields that cannot be compared are likely to have been ignored if nothing at all has changed. */
function doubts(
  before: StoredRecord<JsonObject>,
  after: StoredRecord<JsonObject>,
  unread: JsonObject,
): string[] {
  const [earlier, present] = [before, after].map(({ details }) =>
    pickFields(details, (_, name) => !FOLLOWS_OTHERS.test(name)),
  );
  const unseen = Object.keys(unread).filter((name) => !holdsAll(after.details[name], unread[name]));
  return unseen.length > 0 && isSameValue(earlier, present)
    ? [`It reads as it did before, so the plugin may have ignored ${unseen.join(', ')}.`]
    : [];
}

/** Whatever stopped the read, it does not mean that the write was refused. */
function notReadBack(error: unknown): never {
  const message = `The plugin took the update, but it could not be read back: ${messageOf(error)}`;
  throw new SiteError('not_verified', message, { fault: 'unanswered' });
}

function wouldLose(name: string): AdapterError {
  return new AdapterError(
    'content_would_be_lost',
    `The route resets ${name} unless it is sent, and gives it only as displayed. Nothing was sent.`,
    { hint: `Send a new ${name} as well, or ask a person to make this change in wp-admin.` },
  );
}

function whyIrreversible({ before, fields }: Step<JsonObject>, readsStored: boolean): string | undefined {
  if (refundsByStatus(fields)) return 'Setting the status back would not take the refund back.';
  const lost = Object.keys(fields).filter((name) => {
    const earlier = before?.fields[name];
    return !haveSameForm(earlier, fields[name]) || (!readsStored && looksDisplayed(earlier));
  });
  return lost.length > 0
    ? `The route does not give ${lost.join(', ')} in a form that can be put back.`
    : undefined;
}
