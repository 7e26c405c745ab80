import type { RestRequest, RestResponse } from '../../../site/rest.js';
import { SiteError } from '../../../util/errors.js';
import { asObject, asStrings } from '../../../util/json.js';
import { oneLine } from '../../../util/text.js';
import { BatchError, type Carrier } from '../../../writes/batch.js';
import type { WriteContext } from '../../../writes/context.js';

type Action = 'create' | 'update';

/** Sends a write through the plugin's own batch route, if other writes start with it. */
export async function sendInBatch(
  request: RestRequest,
  action: Action,
  context: WriteContext,
): Promise<RestResponse> {
  const response = await context.batch(request, { via: carrierFor(request, action) });
  const { error } = asObject(response.body);
  if (!error) return response;
  const { code, message, data } = asObject(error);
  const [name = 'route_failed', text = name] = [code, message].map((each) => asStrings(each)[0]);
  const status = Number(asObject(data).status) || 400;
  throw new SiteError(oneLine(name, 80), oneLine(text, 600), { fault: 'refused', status });
}

/** Items with different parents have different batch routes. */
function carrierFor({ route }: RestRequest, action: Action): Carrier {
  const batchRoute = `${action === 'create' ? route : route.replace(/\/[^/]+$/, '')}/batch`;
  const itemOf = ({ route: own, body }: RestRequest) =>
    action === 'create' ? body : { ...asObject(body), id: Number(own.split('/').at(-1)) };
  return {
    name: `${action} ${batchRoute}`,
    combine: (requests) => ({ route: batchRoute, method: 'POST', body: { [action]: requests.map(itemOf) } }),
    split(response, requests) {
      const answers = asObject(response.body)[action];
      // An item's error stays an answer here, since its headers tell which recording the item belongs to.
      if (Array.isArray(answers) && answers.length === requests.length)
        return answers.map((body) => ({ ...response, body }));
      // A write without an answer would be sent again, so each gets an error that has it read back.
      const details = { fault: 'unanswered', status: response.status } as const;
      return requests.map(
        () => new BatchError('bad_batch_answer', 'The plugin did not answer for each item.', details),
      );
    },
  };
}
