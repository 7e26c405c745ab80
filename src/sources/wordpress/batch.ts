import type { RestClient, RestRequest, RestResponse } from '../../site/rest.js';
import { SiteError } from '../../util/errors.js';
import { asObject, asStrings } from '../../util/json.js';
import { queryPairs } from './query.js';
import { interpret } from './response.js';

/** Sends the writes of a batch in the form that core's `/batch/v1` takes, and reads each one's answer. */
export async function sendBatch(
  rest: RestClient,
  { batch = [], ...request }: RestRequest,
): Promise<RestResponse> {
  const response = await rest.request({ ...request, body: { requests: batch.map(asItem) } });
  const { responses } = asObject(response.body);
  if (!Array.isArray(responses) || responses.length !== batch.length)
    throw new SiteError('not_json', "The site's answer to a batch does not match it.", {
      fault: 'unanswered',
      status: response.status,
    });
  return { ...response, batch: await Promise.all(responses.map(fromItem)) };
}

function asItem({ route, method, query = {}, body, headers }: RestRequest): object {
  const pairs = queryPairs(query);
  return { method, path: pairs.length > 0 ? `${route}?${pairs.join('&')}` : route, body, headers };
}

function fromItem(item: unknown): Promise<RestResponse | SiteError> {
  const { status, headers, body } = asObject(item);
  const all = Object.entries({ ...asObject(headers), 'content-type': 'application/json' });
  const get = (name: string) => asStrings(all.find(([key]) => key.toLowerCase() === name)?.[1])[0] ?? null;
  return interpret({ status: Number(status), headers: { get }, text: JSON.stringify(body ?? null) }).catch(
    (error) => (error instanceof SiteError ? error : Promise.reject(error)),
  );
}
