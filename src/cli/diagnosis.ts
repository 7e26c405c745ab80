import type { Target } from '../settings/targets.js';
import { looksLikeApplicationPassword } from '../sources/wordpress/credentials.js';
import { discover, homeOf, type SiteIndex } from '../sources/wordpress/discovery.js';
import type { SiteHttp } from '../sources/wordpress/http.js';
import {
  isRejection,
  STRIPPED_HEADER_FIX,
  signInError,
  verifyIdentity,
} from '../sources/wordpress/identity.js';
import { acceptsPasswordInBody } from '../sources/wordpress/password-check.js';
import { requireAbilitiesApi } from '../sources/wordpress/source.js';
import { AdapterError, asAdapterError } from '../util/errors.js';

export interface Finding {
  readonly check: string;
  readonly status: 'ok' | 'warning' | 'failed';
  readonly code?: string;
  readonly message: string;
  readonly hint?: string | undefined;
}

/** Which check a failure belongs to, by its code. */
const CHECKS: readonly (readonly [RegExp, string])[] = [
  [/^(tls_|https_required$)/, 'TLS'],
  [/^proxy_/, 'proxy'],
  [/^(blocked_by_firewall|rate_limited)$/, 'firewall'],
  [/^abilities_api_missing$/, 'version'],
  [/^authorization_header_stripped$/, 'header'],
  [
    /^(no_credentials|authentication_failed|wrong_password|application_passwords_unavailable)$/,
    'credentials',
  ],
];

export function failure(error: unknown, otherwise: string): Finding {
  const { code, message, hint } = asAdapterError(error);
  return {
    check: CHECKS.find(([codes]) => codes.test(code))?.[1] ?? otherwise,
    status: 'failed',
    code,
    message,
    hint,
  };
}

/** Takes the steps of connecting one at a time, and stops at the first that fails. */
export async function* diagnose(
  http: SiteHttp,
  target: Target,
  signal: AbortSignal,
): AsyncGenerator<Finding> {
  const { address, credentials } = target;
  let index: SiteIndex | undefined;
  try {
    index = await discover(http, address, signal).catch((error) => {
      throw isRejection(error) ? signInError(error, credentials) : error;
    });
    const root = new URL(index.rest.root);
    yield {
      check: 'address',
      status: 'ok',
      message: `${JSON.stringify(index.site.name)} has its REST API at ${root.href}`,
    };
    if (root.protocol === 'http:' && !/^(localhost|127\.[\d.]+|\[::1\])$/.test(root.hostname)) {
      yield {
        check: 'TLS',
        status: 'warning',
        message: 'The site is plain HTTP, so the password travels unencrypted.',
      };
    }
    requireAbilitiesApi(index);
    yield { check: 'version', status: 'ok', message: 'The Abilities API is there.' };
    const user = await verifyIdentity(index, credentials, signal);
    const who = user
      ? `${user.login} (${user.roles.join(', ') || 'no role'})`
      : 'a user whom the site does not name';
    yield { check: 'credentials', status: 'ok', message: `Signed in as ${who}.` };
  } catch (error) {
    yield failure(
      index ? await sharpened(asAdapterError(error), http, index, target) : error,
      index ? 'credentials' : 'address',
    );
  }
}

/** Tells a wrong password from a stripped header, where the site lets us. */
async function sharpened(
  error: AdapterError,
  http: SiteHttp,
  index: SiteIndex,
  { credentials }: Target,
): Promise<AdapterError> {
  const { token, password = '' } = credentials;
  if (error.code !== 'authentication_failed' || token || !looksLikeApplicationPassword(password))
    return error;
  const home = homeOf(index);
  const accepted = await acceptsPasswordInBody(http, home, credentials);
  if (accepted === undefined) return error;
  return accepted
    ? new AdapterError(
        'authorization_header_stripped',
        'The password is right, but the host strips the Authorization header before WordPress sees it.',
        {
          hint: `To pass it on: ${STRIPPED_HEADER_FIX}.`,
        },
      )
    : new AdapterError(
        'wrong_password',
        'The user name or the application password is wrong, or it has been revoked.',
        {
          hint: `Run \`wp-abilities login\`, or make an application password at ${home.href}wp-admin/profile.php.`,
        },
      );
}
