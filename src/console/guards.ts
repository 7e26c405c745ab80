import { createHash, timingSafeEqual } from 'node:crypto';
import type { RequestHandler } from 'express';
import { AdapterError } from '../util/errors.js';

const LOOPBACK = /^(127\.0\.0\.1|localhost|\[::1\])(:\d+)?$/i;

const HEADERS = {
  // Only the bundle runs, so a site's text could do nothing even if it were taken for markup.
  'content-security-policy':
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src 'self' data:; connect-src 'self'; base-uri 'none'; form-action 'none'; frame-ancestors 'none'; require-trusted-types-for 'script'",
  'cross-origin-opener-policy': 'same-origin',
  'cross-origin-resource-policy': 'same-origin',
  // The page's address holds the token.
  'referrer-policy': 'no-referrer',
  'cache-control': 'no-store',
  'x-content-type-options': 'nosniff',
};

/** Refuses another site's page, also one whose name has been pointed at this machine. */
export const ownPageOnly: RequestHandler = ({ headers: { host = '', origin } }, response, next) => {
  response.set(HEADERS);
  if (LOOPBACK.test(host) && (origin === undefined || origin === `http://${host}`)) return next();
  response
    .status(403)
    .json({ error: new AdapterError('forbidden', 'The console answers only its own page.') });
};

export function requireToken(token: string): RequestHandler {
  const digest = (text: string) => createHash('sha256').update(text).digest();
  const expected = digest(`Bearer ${token}`);
  const error = new AdapterError('unauthorized', 'This address has no valid token.', {
    hint: 'Open the address that `wp-abilities console` printed. It is new at every start.',
  });
  return (request, response, next) => {
    if (timingSafeEqual(digest(request.get('authorization') ?? ''), expected)) return next();
    response.status(401).set('www-authenticate', 'Bearer').json({ error });
  };
}
