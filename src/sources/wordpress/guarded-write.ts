import { SiteError } from '../../util/errors.js';
import type { WriteGuard } from '../write-guard.js';
import { SWITCHES_HEADER } from './companion.js';
import type { HttpRequest, HttpResponse } from './http.js';

const MOST_CHANGES = 2;

/** Sends a write under the switches that its guard last read. `send` gives undefined if `until` passed in the queue. */
export async function sendGuarded(
  request: HttpRequest,
  guard: WriteGuard,
  timeoutMs: number,
  send: (request: HttpRequest, until: number) => Promise<HttpResponse | undefined>,
): Promise<HttpResponse> {
  const deadline = performance.now() + timeoutMs;
  let isOutdated = false;
  for (
    let changes = 0;
    changes <= MOST_CHANGES && performance.now() < deadline;
    changes += Number(isOutdated)
  ) {
    const { until, switchesTag = 'none' } = await guard.permit({ isOutdated });
    const headers = { ...request.headers, [SWITCHES_HEADER]: switchesTag };
    const response = await send({ ...request, headers }, until);
    // The companion gives this answer before WordPress looks at the request, so nothing has run.
    isOutdated = response?.status === 412 && response.text.includes('"code":"switches_changed"');
    if (response && !isOutdated) return response;
  }
  throw new SiteError(
    'switches_unknown',
    'The write could not be sent under the present switches in wp-admin, so it was not made.',
    { fault: 'unreached', hint: 'The site is busy, or the switches keep changing. Try again.' },
  );
}
