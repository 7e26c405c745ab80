import type { Ability } from '../../catalog/ability.js';
import type { PlanContext, RecordId, RecordType, Step, StoredRecord } from '../../catalog/plan.js';
import { refundsByStatus } from '../../catalog/risk.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import { isSameValue, pickFields } from '../../plans/steps.js';
import { AdapterError } from '../../util/errors.js';
import { asObject, asStrings, isObject, type JsonObject } from '../../util/json.js';
import { identifierWords, oneLine } from '../../util/text.js';
import { emptiedFields, judge } from './judge.js';
import { pathFor, requestFor } from './request.js';
import { bodyOf, plainRecord } from './results.js';
import { readRecord, routeOf } from './run.js';
import { haveSameForm, isPlainValue, looksDisplayed, toArgument } from './stored-values.js';
import { singular } from './words.js';

/** Gives the value with its secrets masked. */
export type Mask = (value: JsonObject, ability: Ability) => JsonObject;

/** Its details are all that the route answered. */
export type RouteRecord = RecordType<JsonObject>;

/** The id of a record whose path has no parameter. */
const ONLY_ONE = 'main';

/** The values of the path's parameters, of which none can hold a slash. */
export function recordIdOf(ability: Ability, input: JsonObject): RecordId {
  const values = Object.keys(routeOf(ability).parameters).map((name) => input[name]);
  return values.length === 1 && typeof values[0] === 'number' ? values[0] : values.join('/') || ONLY_ONE;
}

/** What an update writes, if its path can also be read. The type has the ability's name. */
export function recordTypeOf(ability: Ability, snapshot: Snapshot, mask: Mask): RouteRecord | undefined {
  const route = routeOf(ability);
  if (route.kind !== 'update') return undefined;
  const reader = snapshot.abilities.find((other) => {
    const { path, kind } = asObject(other.meta.route);
    return other.origin.name === ability.origin.name && path === route.path && kind === 'get';
  });
  if (!reader) return undefined;
  const { namespaces = [] } = snapshot.facts;
  const schema = asObject(ability.inputSchema);
  const argument = (name: string) => asObject(asObject(schema.properties)[name]);
  const parameters = Object.keys(route.parameters);
  const readsStored = route.readable === 'edit';
  // WordPress refuses an update without these, or sets them to their defaults.
  const needed = [...asStrings(schema.required), ...(route.defaulted ?? [])];
  const pathInput = (id: RecordId | undefined) =>
    Object.fromEntries(parameters.map((name, at) => [name, String(id).split('/')[at]]));

  const toRecord = (id: RecordId, body: unknown): StoredRecord<JsonObject> => {
    const details = plainRecord(unwrap(asObject(body), route.path));
    const masked = mask(details, ability);
    const isField = (value: unknown, name: string) =>
      (schema.additionalProperties ? name !== 'id' : Object.hasOwn(asObject(schema.properties), name)) &&
      !parameters.includes(name) &&
      isPlainValue(value) &&
      // A record is shown and kept, which no secret may be.
      isSameValue(value, masked[name]);
    const [title = ''] = asStrings([masked.title, masked.name, masked.label, masked.code]);
    const [link] = asStrings([masked.permalink, masked.link]);
    return { type, id, title: oneLine(title, 120), link, fields: pickFields(details, isField), details };
  };

  const send = async (id: RecordId, values: JsonObject, stored: JsonObject, context: PlanContext) => {
    const args = Object.entries(values)
      .map(([name, value]) => [name, toArgument(value, stored[name], argument(name))])
      .filter(([, value]) => value !== undefined);
    const request = requestFor(route, { ...Object.fromEntries(args), ...pathInput(id) }, namespaces);
    const answered = toRecord(id, bodyOf(await context.rest.request(request)));
    // A route that keeps to WordPress's conventions answers with the record as it has been stored.
    const isWhole = readsStored && Object.keys(stored).every((name) => name in answered.details);
    return isWhole ? answered : type.read(id, context);
  };

  const type: RouteRecord = {
    name: ability.name,
    label: ability.label.replace(/^\S+ /, ''),
    abilities: { read: reader.name, update: ability.name },
    async read(id, { rest }) {
      const request = { route: pathFor(route, pathInput(id), namespaces) };
      return toRecord(id, bodyOf(await readRecord(rest, route, request)));
    },
    async check(step, { adminUrl }) {
      if ('status' in step.fields && [step.before?.fields.status, step.fields.status].includes('trash'))
        throw trashByStatus(adminUrl);
      const lost = needed.find(
        (name) => !(name in step.fields) && !readsStored && looksDisplayed(step.before?.details[name]),
      );
      if (lost) throw wouldLose(lost);
      return { irreversible: whyIrreversible(step, readsStored) };
    },
    async write({ id = ONLY_ONE, before, fields, options }, context) {
      const stored = before?.details ?? {};
      const kept = pickFields(stored, (value, name) => needed.includes(name) && isPlainValue(value));
      const values = { ...kept, ...fields, ...options };
      let after = await send(id, values, stored, context);
      // Some plugins empty every field that an update leaves out.
      const emptied = readsStored || !before ? {} : emptiedFields(before, after, Object.keys(fields));
      if (Object.keys(emptied).length > 0) after = await send(id, { ...emptied, ...values }, stored, context);
      // What cannot be read back counts as changed, so that the write is on record.
      const unread = pickFields(
        fields,
        (value, name) => value !== null && !Object.hasOwn(after.fields, name),
      );
      return { after: { ...after, fields: { ...after.fields, ...unread } } };
    },
    judge: (difference) => judge(difference, readsStored),
  };
  return type;
}

/** A status alone neither trashes nor restores what belongs to an item, such as its variants or its comments. */
function trashByStatus(adminUrl: string): AdapterError {
  return new AdapterError(
    'restore_needs_wp_admin',
    'An update cannot move an item into or out of the trash. Nothing was sent.',
    {
      hint: `To trash it, use the ability that deletes. A person can restore it at ${adminUrl}. With the companion plugin, wp/update-content restores any content.`,
    },
  );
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

/** The record in `{"data": {…}}` or, for the path `/settings`, in `{"settings": {…}}`. */
function unwrap(body: JsonObject, path: string): JsonObject {
  const names = [
    'data',
    ...identifierWords(path.replace(/\{\w+\}/g, ''))
      .slice(-1)
      .map(singular),
  ];
  const key = Object.keys(body).find((each) => names.includes(singular(each)) && isObject(body[each]));
  return key && !('id' in body) ? asObject(body[key]) : body;
}
