import type { SiteFacts } from '../../catalog/listing.js';
import { SiteError } from '../../util/errors.js';
import { asObject, asStrings, valueAt } from '../../util/json.js';
import { oneLine } from '../../util/text.js';
import { parseAddress, type SiteAddress } from './address.js';
import type { HttpResponse, SiteHttp } from './http.js';
import { interpret, plainText } from './response.js';
import { WordPressRest } from './rest-client.js';
import { ABILITIES_NAMESPACE } from './run-request.js';

/** Unfiltered, the index is 190 KB. */
const INDEX_FIELDS = 'name,description,url,home,namespaces,authentication,timezone_string,gmt_offset';
const API_LINK = /<([^>]+)>\s*;\s*rel="?https:\/\/api\.w\.org\/"?/;
const MAX_ROOTS = 8;
const NOT_ABOUT_THE_INDEX = /^(incorrect_password|invalid_|application_passwords_|jwt_|wrong_site)/;

export interface SiteIndex {
  readonly rest: WordPressRest;
  readonly site: SiteFacts;
  readonly adminUrl: string;
  readonly namespaces: readonly string[];
  /** The authorise-application screen. Absent where application passwords are off. */
  readonly authorizeUrl: string | undefined;
}

/** Finds the REST root. `?rest_route=` comes first because it works with any permalink setting. */
export async function discover(
  http: SiteHttp,
  address: SiteAddress,
  signal?: AbortSignal,
): Promise<SiteIndex> {
  let failure: unknown;
  for (const home of http.homes) {
    try {
      return await searchFrom(http, home, signal);
    } catch (error) {
      failure = error;
      // Only a host that has no HTTPS at all is tried in plain, never one whose certificate is bad.
      if (!(error instanceof SiteError) || error.status || /certificate/.test(error.message)) break;
    }
  }
  const isUpgraded = http.homes[0]?.protocol !== address.home.protocol;
  if (
    !isUpgraded ||
    !(failure instanceof SiteError) ||
    /^(cancelled|route_blocked)$/.test(failure.code) ||
    /^(401|429|503)$/.test(String(failure.status))
  )
    throw failure;
  throw new SiteError(
    'https_required',
    `${address.home.host} cannot be used over HTTPS, and plain HTTP would expose the password. ${failure.message}`,
    {
      fault: 'unreached',
      hint: 'Set up HTTPS on the site. On a network that you trust, --allow-http accepts the risk.',
    },
  );
}

/** The home that the REST API was found under, which unlike the site's own claim is known to be its origin. */
export function homeOf({ rest }: SiteIndex): URL {
  return parseAddress(rest.root).home;
}

async function searchFrom(http: SiteHttp, home: URL, signal?: AbortSignal): Promise<SiteIndex> {
  const roots = new Set([queryRoot(home), `${home.href}wp-json/`, `${home.href}index.php?rest_route=/`]);
  const failures: SiteError[] = [];
  for (const root of roots) {
    const rest = new WordPressRest(http, root);
    const response = await rest.exchange({ route: '/', query: { _fields: INDEX_FIELDS }, signal });
    try {
      const index = await readIndex(rest, response, home);
      if (index) return index;
    } catch (error) {
      if (!(error instanceof SiteError)) throw error;
      // A site that is down or limiting requests will answer no better at another root.
      if (error.status === 429 || (error.status ?? 0) >= 500) throw error;
      failures.push(error);
    }
    const lead = leadFrom(response, root);
    if (lead && !http.mayReach(lead)) failures.unshift(movedError(home, lead));
    else if (lead && roots.size < MAX_ROOTS) roots.add(lead.href);
  }
  const failure =
    failures.find(({ code }) => !/^(not_json|site_redirected)$/.test(code)) ?? notWordPress(home);
  throw (await isOnlyIndexBlocked(http, home, failure, signal)) ? indexBlocked(home, failure) : failure;
}

/** Some hosts and security plugins hide the list of routes, and leave the routes themselves open. */
async function isOnlyIndexBlocked(
  http: SiteHttp,
  home: URL,
  { status = 0, code }: SiteError,
  signal?: AbortSignal,
): Promise<boolean> {
  // Another try with a wrong password would bring a lockout nearer.
  if (![401, 403, 404, 405, 406, 410].includes(status) || NOT_ABOUT_THE_INDEX.test(code)) return false;
  const probe = { route: `/${ABILITIES_NAMESPACE}/categories`, query: { per_page: 1 }, signal };
  for (const root of [queryRoot(home), `${home.href}wp-json/`]) {
    const answer = await new WordPressRest(http, root).request(probe).catch(() => undefined);
    if (Array.isArray(answer?.body)) return true;
  }
  return false;
}

function indexBlocked(home: URL, { status }: SiteError): SiteError {
  return new SiteError(
    'route_blocked',
    `${home.href} blocks the index of its REST API, /wp-json/ (HTTP ${status}), although other routes answer.`,
    {
      fault: 'unreached',
      status: 403,
      hint: "Allow /wp-json/ and /?rest_route=/ for signed-in users, in the security plugin or the host's firewall.",
    },
  );
}

async function readIndex(
  rest: WordPressRest,
  response: HttpResponse,
  home: URL,
): Promise<SiteIndex | undefined> {
  const index = asObject((await interpret(response)).body);
  if (!index.namespaces) return undefined;
  requireSamePath(home, asStrings([index.home, index.url]));
  const text = (value: unknown) => plainText(asStrings(value)[0] ?? '');
  return {
    rest,
    site: {
      name: oneLine(await text(index.name), 100),
      url: oneLine(asStrings(index.home)[0] ?? home.href, 200),
      description: oneLine(await text(index.description), 200) || undefined,
      timezone: oneLine(await text(index.timezone_string), 60) || offsetName(Number(index.gmt_offset)),
    },
    adminUrl: `${oneLine(asStrings(index.url)[0] ?? home.href, 200).replace(/\/$/, '')}/wp-admin/`,
    namespaces: asStrings(index.namespaces),
    authorizeUrl: asStrings(
      valueAt(index, 'authentication.application-passwords.endpoints.authorization'),
    )[0],
  };
}

/** As wp-admin names a zone that has no city. */
function offsetName(hours: number): string | undefined {
  return Number.isNaN(hours) ? undefined : `UTC${hours < 0 ? '' : '+'}${hours}`;
}

/** A network answers for a mistyped subsite with its main site. Another host or port may be a proxy, so only paths are compared. */
function requireSamePath(home: URL, own: readonly string[]): void {
  const pathOf = (url: URL) => url.pathname.replace(/\/?$/, '/').toLowerCase();
  const known = own.filter((url) => URL.canParse(url));
  if (known.length === 0 || known.some((url) => pathOf(new URL(url)).startsWith(pathOf(home)))) return;
  throw new SiteError(
    'wrong_site',
    `${home.href} is answered by the site ${oneLine(String(known[0]), 200)}, whose path is another.`,
    {
      fault: 'unreached',
      status: 404,
      hint: "Use the address of the site's home page. On a network, check the spelling of the subsite.",
    },
  );
}

/** The root that a redirect or a page's `Link` header points to. */
function leadFrom({ headers }: HttpResponse, from: string): URL | undefined {
  const link = API_LINK.exec(headers.get('link') ?? '')?.[1];
  const target = link ?? headers.get('location');
  if (!target || !URL.canParse(target, from)) return undefined;
  const url = new URL(target, from);
  if (!/^https?:$/.test(url.protocol) || url.username || url.password) return undefined;
  return link ? url : new URL(queryRoot(parseAddress(url.href).home));
}

function queryRoot(home: URL): string {
  return `${home.href}?rest_route=/`;
}

function movedError(home: URL, lead: URL): SiteError {
  const moved = oneLine(parseAddress(lead.href).home.href, 200);
  return new SiteError('site_moved', `${home.href} points to another address, ${moved}.`, {
    fault: 'unreached',
    status: 301,
    hint: 'Credentials are never sent to another origin. If that is your site, use that address.',
  });
}

function notWordPress(home: URL): SiteError {
  return new SiteError('not_wordpress', `No WordPress REST API was found at ${home.href}.`, {
    fault: 'unreached',
    status: 404,
    hint: "Use the address of the site's home page, with its subdirectory if it has one.",
  });
}
