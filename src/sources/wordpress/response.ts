import type { RestResponse } from '../../site/rest.js';
import { type Fault, SiteError } from '../../util/errors.js';
import { asObject, asStrings, isObject, type JsonObject, valueAt } from '../../util/json.js';
import { oneLine } from '../../util/text.js';
import { parseBody } from './body.js';
import type { HttpResponse } from './http.js';

const NOISE_WARNING =
  'The site printed other text around its JSON, probably a PHP notice. The JSON was recovered.';
const CRASH_CODES = new Set(['internal_server_error', 'ability_callback_exception']);
/** Plugins with a framework of their own give these without WordPress's error code. */
const INPUT_REFUSED = [400, 409, 422];
const MAX_MESSAGE_LENGTH = 600;
const MAX_DATA_LENGTH = 500;

/** Gives the answer's value, or throws what it means. */
export async function interpret(response: HttpResponse): Promise<RestResponse> {
  const { status, headers, text } = response;
  if (status === 304) return { status, headers, body: null, warnings: [] };
  const type = headers.get('content-type') ?? '';
  const declaredJson = /json/i.test(type);
  // An empty web page is PHP dying in silence, where an empty JSON answer is `null`.
  const parsed = text.trim() === '' && /html/i.test(type) ? undefined : parseBody(text, declaredJson);
  const succeeded = status >= 200 && status < 300;
  // Output that PHP flushes early fixes the status at 200, even for an error.
  if (isWordPressError(parsed?.value) && (!succeeded || (!declaredJson && 'data' in parsed.value))) {
    throw await wordPressError(parsed.value, response);
  }
  if (INPUT_REFUSED.includes(status) && declaredJson && isObject(parsed?.value)) {
    const [message = JSON.stringify(parsed.value)] = asStrings([parsed.value.message, parsed.value.error]);
    throw await wordPressError({ code: 'route_failed', message }, response);
  }
  if (!succeeded || !parsed) throw await foreignError(response);
  return { status, headers, body: parsed.value, warnings: parsed.noisy ? [NOISE_WARNING] : [] };
}

function isWordPressError(value: unknown): value is JsonObject {
  return isObject(value) && /^(string|number)$/.test(typeof value.code) && typeof value.message === 'string';
}

async function wordPressError(body: JsonObject, response: HttpResponse): Promise<SiteError> {
  const code = oneLine(String(body.code), 100);
  // A fatal error's `error` member holds paths of the server.
  const { status: declared, error: _trace, details, ...data } = asObject(body.data);
  const answered = response.status === 200 ? Number(declared) || 500 : response.status;
  // A parameter that needs a signed-in user is reported as invalid, with the true status inside.
  const isSignedOut = Object.values(asObject(details)).some(
    (detail) => valueAt(detail, 'data.status') === 401,
  );
  const status = isSignedOut ? 401 : answered;
  const crashed = CRASH_CODES.has(code) && status >= 500;
  const turnedAway = status === 429 || (status === 503 && code === 'wp_die');
  const useful = Object.keys(data).length > 0 && JSON.stringify(data).length <= MAX_DATA_LENGTH;
  return new SiteError(code, (await plainText(String(body.message))) || `The site answered ${status}.`, {
    fault: crashed ? 'crashed' : turnedAway ? 'unreached' : 'refused',
    status,
    retryAfterMs: retryAfter(response),
    hint: crashed ? "PHP failed on the site. The site's error log has the cause." : undefined,
    details: useful ? { data } : undefined,
  });
}

/** An answer that did not come from the REST API: a redirect, a firewall, a gateway or a web page. */
async function foreignError(response: HttpResponse): Promise<SiteError> {
  const { status, headers, text } = response;
  const title = await plainText(/<title[^>]*>([^<]{1,200})</i.exec(text.slice(0, 20_000))?.[1] ?? '');
  const answer = `HTTP ${status}${title ? `, a page titled ${JSON.stringify(oneLine(title, 80))}` : ''}`;
  const error = (code: string, fault: Fault, message: string, hint?: string) =>
    new SiteError(code, message, { fault, status, hint, retryAfterMs: retryAfter(response) });

  if (status >= 300 && status < 400) {
    return error(
      'site_redirected',
      'unanswered',
      `The site answered with a redirect (${answer}).`,
      'If it has moved, use its new address.',
    );
  }
  if (status === 429) return error('rate_limited', 'unreached', `The site is limiting requests (${answer}).`);
  if (status === 413 || status === 414 || status === 431) {
    return error(
      'request_too_large',
      'unreached',
      `The web server refused the request as too large (${answer}).`,
      'Send less at a time.',
    );
  }
  if (status === 401 && headers.get('www-authenticate')) {
    return error(
      'blocked_by_firewall',
      'unreached',
      `The web server asks for a password of its own before WordPress (${answer}).`,
      'It uses the same Authorization header as WordPress. Exempt the REST API from it.',
    );
  }
  if ([401, 403, 406, 407, 418, 451].includes(status) || headers.get('cf-mitigated')) {
    return error(
      'blocked_by_firewall',
      'unreached',
      `A firewall or proxy answered in place of WordPress (${answer}).`,
      'Allow /wp-json/ and ?rest_route= in the firewall or security plugin, or send its pass header in CUSTOM_HEADERS.',
    );
  }
  if (status >= 500) {
    const fault = status === 500 ? 'crashed' : status === 504 ? 'timeout' : 'unanswered';
    return error('site_unavailable', fault, `The site is failing or overloaded (${answer}).`);
  }
  return error('not_json', 'unanswered', `The site's answer was not complete JSON (${answer}).`);
}

function retryAfter({ headers }: HttpResponse): number | undefined {
  const value = headers.get('retry-after')?.trim() ?? '';
  const ms = /^\d+$/.test(value) ? Number(value) * 1000 : Date.parse(value) - Date.now();
  return Number.isNaN(ms) ? undefined : Math.max(0, ms);
}

/** WordPress's messages are HTML, and an exception's may name files on the server. */
export async function plainText(html: string): Promise<string> {
  const { decodeHTML } = await import('entities/decode');
  const text = html
    .slice(0, MAX_MESSAGE_LENGTH * 4)
    .replace(/<\/(p|div|li|h\d)>|<br\s*\/?>/gi, ' ')
    .replace(/<\/?(a|b|i|p|em|strong|code|span|div|ul|ol|li|h\d)(\s[^<>]*)?>/gi, '')
    .replace(/(?<![\w:/.])(?:[A-Z]:)?(?:[\\/][\w.@~-]+)+[\\/]([\w.-]+\.php)\b/g, '$1');
  return oneLine(decodeHTML(text), MAX_MESSAGE_LENGTH);
}
