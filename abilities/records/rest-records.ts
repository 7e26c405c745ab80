import type { RestRequest } from '../../src/site/rest.js';
import { asObject, type JsonObject } from '../../src/util/json.js';
import type { AbilityContext, WriteContext } from '../../src/writes/context.js';
import { isTrashing, type PlannedStep } from '../../src/writes/plan.js';
import type { RecordType, StoredRecord } from '../../src/writes/record-type.js';
import { LARGEST_PAGE } from '../support/paging.js';
import { asking, lean } from '../support/rest.js';
import { integer, type Properties, string } from '../support/schema.js';
import { decoded, encodeName, readableTitle } from '../support/text.js';

export const NEWEST_FIRST = { orderby: 'id', order: 'desc' };

type Traits = Omit<RecordType<JsonObject>, 'read' | 'readMany' | 'write'>;

/** A type whose records live at `route/id`, as most of core's do. */
export interface RestResource extends Traits {
  readonly route: string;
  /** What a write can change. */
  readonly fields: Properties;
  /** What else is read. */
  readonly details?: Properties;
  /** The field or detail that names a record. */
  readonly titleFrom: string;
  /** Fields of plain text, which WordPress stores with entities. */
  readonly names?: readonly string[];
  /** The query that lists the records whatever their status. Without it, they are read one by one. */
  readonly listQuery?: JsonObject;
  /** The values that put fields back, where they are not the values that were read. */
  restoreWith?(fields: JsonObject): JsonObject;
  /** Adds to a request what this route needs. */
  adapt?(request: RestRequest, step: PlannedStep<JsonObject>, context: WriteContext): RestRequest;
}

export interface RestRecords extends RecordType<JsonObject> {
  /** The fields to ask for, so that `toRecord` has all that it needs. */
  readonly shape: Properties;
  toRecord(body: unknown): StoredRecord<JsonObject>;
}

/** `overrides` take the place of the plain way to read or write, which they are handed. */
export function restRecords(
  resource: RestResource,
  overrides: (plain: RestRecords) => Partial<RecordType<JsonObject>> = () => ({}),
): RestRecords {
  const {
    route,
    fields,
    details,
    titleFrom,
    names = [],
    listQuery,
    restoreWith,
    adapt,
    ...traits
  } = resource;
  const shape = { id: integer(), link: string(), ...details, ...fields };

  const list = async (query: JsonObject, { rest }: AbilityContext) => {
    const { body } = await rest.request(
      asking(shape, { route, query: { ...listQuery, ...query, per_page: LARGEST_PAGE } }),
    );
    return Array.isArray(body) ? body.map(plain.toRecord) : [];
  };

  const plain: RestRecords = {
    ...traits,
    shape,
    toRecord(body) {
      const all = decoded(lean(body, shape), ...names);
      return {
        type,
        id: all.id as number,
        title: readableTitle(all[titleFrom]),
        link: all.link as string | undefined,
        fields: lean(all, fields),
        restoreWith: restoreWith?.(all),
        details: lean(all, details ?? {}),
      };
    },
    read: async (id, { rest }: AbilityContext) =>
      plain.toRecord((await rest.request(asking(shape, { route: `${route}/${id}` }))).body),
    readMany: async (ids, context) => (listQuery ? list({ include: ids.join() }, context) : []),
    sending: { ...traits.sending, readNewest: (context) => list(NEWEST_FIRST, context) },
    async write(step, context) {
      const usual = asking(shape, requestFor(route, step, names));
      const request = adapt?.(usual, step, context) ?? usual;
      const { body } = await (traits.sending?.batches
        ? context.batch(request)
        : context.rest.request(request));
      return step.action === 'delete' ? {} : { after: plain.toRecord(body) };
    },
    judge(difference) {
      const { field, planned, stored } = difference;
      const isSameName = names.includes(field) && decoded({ planned }, 'planned').planned === stored;
      return isSameName ? { is: 'same' } : traits.judge?.(difference);
    },
  };
  const type: RestRecords = { ...plain, ...overrides(plain) };
  return type;
}

function requestFor(collection: string, step: PlannedStep, names: readonly string[]): RestRequest {
  const route = step.id === undefined ? collection : `${collection}/${step.id}`;
  if (step.action === 'delete') return { route, method: 'DELETE', query: { force: true, ...step.options } };
  if (isTrashing(step)) return { route, method: 'DELETE' };
  const body = Object.entries(step.fields).map(([field, value]) => [
    field,
    names.includes(field) ? encodeName(String(value)) : value,
  ]);
  return { route, method: 'POST', body: Object.fromEntries(body) };
}

/** The request with more in its body, under what the step itself sends. */
export function alsoSending(request: RestRequest, more: JsonObject): RestRequest {
  return request.method === 'POST' ? { ...request, body: { ...more, ...asObject(request.body) } } : request;
}
