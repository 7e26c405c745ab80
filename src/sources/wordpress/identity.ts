import type { UserFacts } from '../../catalog/listing.js';
import { SiteError } from '../../util/errors.js';
import { asObject, asStrings, valueAt } from '../../util/json.js';
import { oneLine } from '../../util/text.js';
import { type Credentials, headersFor, looksLikeApplicationPassword } from './credentials.js';
import type { SiteIndex } from './discovery.js';
import { ABILITIES_NAMESPACE } from './run-request.js';

/** WordPress names the fault like this only where a plugin resolves the user early. */
const NAMED_REJECTIONS =
  /^(incorrect_password|invalid_username|invalid_email|application_passwords_disabled)/;

export const STRIPPED_HEADER_FIX =
  'on Apache add `SetEnvIf Authorization "(.*)" HTTP_AUTHORIZATION=$1` to .htaccess; on nginx add `fastcgi_param HTTP_AUTHORIZATION $http_authorization;`';

/** Proves that the site takes the credentials, since it treats bad ones as an anonymous visitor's. */
export async function verifyIdentity(
  index: SiteIndex,
  credentials: Credentials,
  signal?: AbortSignal,
): Promise<UserFacts | undefined> {
  const ask = (route: string, query: Record<string, unknown>) => index.rest.request({ route, query, signal });
  try {
    const { body } = await ask('/wp/v2/users/me', {
      context: 'edit',
      _fields: 'id,username,name,roles,capabilities,_links',
    });
    const user = readUser(body);
    if (user) return user;
  } catch (error) {
    if (!(error instanceof SiteError)) throw error;
    if (isRejection(error)) throw signInError(error, credentials, index);
    if (error.status !== 403 && error.status !== 404) throw error;
  }
  // Security plugins close the users routes. The list of abilities needs a signed-in user too.
  await ask(`/${ABILITIES_NAMESPACE}/abilities`, { per_page: 1, _fields: 'name' }).catch((error) => {
    throw isRejection(error) ? signInError(error, credentials, index) : error;
  });
  return undefined;
}

export function isRejection(error: unknown): error is SiteError & { fault: 'refused' } {
  return (
    error instanceof SiteError &&
    error.fault === 'refused' &&
    (error.status === 401 || /^jwt_/.test(error.code))
  );
}

function readUser(body: unknown): UserFacts | undefined {
  const { id, username, name, roles, capabilities, _links } = asObject(body);
  if (typeof id !== 'number' || id <= 0) return undefined;
  const text = (value: unknown) => oneLine(asStrings(value)[0] ?? '', 60);
  const stored = Object.entries(asObject(capabilities)).flatMap(([key, granted]) => (granted ? [key] : []));
  // Nothing else tells of a super admin, whose stored capabilities are only those of their local role.
  const isSuperAdmin =
    asStrings(valueAt(_links, 'self.0.targetHints.allow')).includes('DELETE') &&
    !stored.includes('delete_users');
  return {
    id,
    login: text(username),
    name: text(name),
    roles: asStrings(roles).map(text),
    capabilities: isSuperAdmin ? [] : stored,
  };
}

/** Says which of the likely faults it is, as far as WordPress's answer allows. */
export function signInError(cause: SiteError, credentials: Credentials, index?: SiteIndex): SiteError {
  const fail = (code: string, message: string, hint: string) =>
    new SiteError(code, message, { fault: 'unreached', status: 401, hint });
  const { password, token } = credentials;
  const profile = index ? `${index.site.url.replace(/\/$/, '')}/wp-admin/profile.php` : 'Users → Profile';
  const makeOne = `Run \`wp-abilities login\`, or make an application password at ${profile}.`;

  if (Object.keys(headersFor(credentials)).length === 0) {
    return fail(
      'no_credentials',
      'No credentials are set for this site.',
      `${makeOne} Pass it as WP_API_USERNAME and WP_API_PASSWORD.`,
    );
  }
  if (token || !password) {
    return fail(
      'authentication_failed',
      `The site did not accept the ${token ? 'bearer token' : 'custom headers'} (${cause.code}).`,
      `They may have expired, the site may have no plugin that reads them, or the host may strip the Authorization header: ${STRIPPED_HEADER_FIX}.`,
    );
  }
  if (index && !index.authorizeUrl) {
    return fail(
      'application_passwords_unavailable',
      'Application passwords are switched off on this site.',
      'They need HTTPS, or WP_ENVIRONMENT_TYPE set to "local". A security plugin may also have switched them off.',
    );
  }
  if (!looksLikeApplicationPassword(password)) {
    return fail(
      'authentication_failed',
      'The site did not accept the password, which does not look like a 24-character application password.',
      `A login password does not work here. ${makeOne}`,
    );
  }
  if (NAMED_REJECTIONS.test(cause.code)) {
    return fail(
      'authentication_failed',
      `The site did not accept the credentials: ${cause.message}`,
      makeOne,
    );
  }
  return fail(
    'authentication_failed',
    `The site treats these credentials as an anonymous visitor's (${cause.code}).`,
    `Either the user name or application password is wrong or revoked, or the host strips the Authorization header. For the first: ${makeOne} For the second: ${STRIPPED_HEADER_FIX}.`,
  );
}
