import type { BatchClient, RestClient, RestRequest, RestResponse } from '../../catalog/source.js';
import { SiteError } from '../../util/errors.js';
import { asObject, asStrings } from '../../util/json.js';
import { queryPairs } from './query.js';
import { interpret } from './response.js';

/** Adds core's `/batch/v1` to a client. */
export function withBatches(rest: RestClient): BatchClient {
  return {
    request: (request) => rest.request(request),
    async batch(requests) {
      const { body } = await rest.request({
        route: '/batch/v1',
        method: 'POST',
        body: { requests: requests.map(asItem) },
      });
      const { responses } = asObject(body);
      if (!Array.isArray(responses) || responses.length !== requests.length)
        throw new SiteError('not_json', "The site's answer to a batch does not match it.", {
          fault: 'unanswered',
        });
      return Promise.all(responses.map(fromItem));
    },
  };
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
