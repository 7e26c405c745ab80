import { randomBytes } from 'node:crypto';
import type { WebResponse } from '../../src/site/web.js';
import { messageOf, SiteError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import { oneLine, plural } from '../../src/util/text.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { fetchList } from '../support/rest.js';
import { string } from '../support/schema.js';
import { plainText } from '../support/text.js';
import { isFromCache } from '../visitor/fresh-copy.js';
import type { Guard, GuardFacts } from './guard.js';

const MAX_CONTENT_PAGES = 4;
const MAX_NAMED_PAGES = 4;
const NO_SUCH_POST = 2_147_483_647;
const PAGE_TIMEOUT_MS = 20_000;
const MAX_ERROR_LENGTH = 400;
/** Page caches and hosts send a request with one of these cookies on to PHP. WordPress signs nobody in for them. */
const PAST_CACHES = {
  'cache-control': 'no-cache',
  cookie: 'wordpress_logged_in_check=1; wordpress_no_cache=1',
};
/** How PHP prints a fatal error where display_errors is on. */
const PRINTED_ERROR = /(?:<b>|^)(?:Fatal|Parse) error(?:<\/b>)?: +(.{1,500})/m;

export interface Page {
  /** For a message, such as `the home page`. */
  readonly name: string;
  /** Absent for the REST API, which is checked as the signed-in user. */
  readonly url?: string;
  /** A 403 or a 404 is not a fault: it does not exist, or security plugins hide it on purpose. */
  readonly mayBeHidden?: boolean;
}

/** How a page answered once. */
export interface Answer {
  readonly page: Page;
  /** The id under which the guard has this request's fatal error. */
  readonly check: string;
  /** Undefined if no answer came. */
  readonly status?: number | undefined;
  /** It is a whole page or whole JSON, or a redirect to another site. */
  readonly isWhole: boolean;
  readonly phpError?: string | undefined;
  /** What went wrong, where the status does not say. */
  readonly failure?: string | undefined;
}

export const newCheckId = (): string => randomBytes(8).toString('hex');

/** The pages that every site has, the newest item of a few post types, and the archive of a term. */
export async function pagesToCheck({ rest, site }: AbilityContext, facts?: GuardFacts): Promise<Page[]> {
  const shape = { url: string(), subtype: string() };
  const newest = (query: JsonObject) =>
    fetchList(rest, shape, { route: '/wp/v2/search', query: { ...query, context: 'view' } }).catch(() => []);
  const [terms, ...posts] = await Promise.all([
    newest({ type: 'term', per_page: 1 }),
    newest({ subtype: 'page', per_page: 1 }),
    newest({ per_page: 100 }),
  ]);
  const items = posts.flat();
  const content = items
    .filter(({ subtype }, at) => items.findIndex((other) => other.subtype === subtype) === at)
    .slice(0, MAX_CONTENT_PAGES)
    .concat(terms)
    .map(({ url }) => String(url));
  return [
    { name: 'the home page', url: site.homeUrl },
    {
      name: 'the login page',
      url: facts?.login ?? new URL('../wp-login.php', site.adminUrl).href,
      mayBeHidden: true,
    },
    { name: 'the REST API' },
    // It loads wp-admin's code without a login, and answers 400 to an action that nobody handles.
    { name: 'wp-admin', url: `${site.adminUrl}admin-ajax.php?action=wp_abilities_check`, mayBeHidden: true },
    { name: 'the search page', url: `${site.homeUrl}?s=a` },
    { name: 'the "not found" page', url: `${site.homeUrl}?p=${NO_SUCH_POST}`, mayBeHidden: true },
    ...[...new Set([...content, ...(facts?.pages ?? [])])]
      .filter((url) => URL.canParse(url))
      .map((url) => ({ name: url, url })),
  ];
}

/** Requests each page from this computer, so the site need not be able to call itself. Never rejects. */
export function askPages(pages: readonly Page[], context: AbilityContext, guard?: Guard): Promise<Answer[]> {
  return Promise.all(
    pages.map(async (page) => {
      const ask = () => (page.url ? askPage(page, page.url, context, guard) : askRest(page, context, guard));
      const answer = await ask();
      // A dropped connection or a busy gateway may have nothing to do with the new code.
      return answer.status === undefined || [429, 502, 503].includes(answer.status) ? ask() : answer;
    }),
  );
}

/** Adds the fatal errors that the guard has noted. */
export const withErrors = (
  answers: readonly Answer[],
  errors: Readonly<Record<string, string>> = {},
): Answer[] => answers.map((answer) => ({ ...answer, phpError: errors[answer.check] ?? answer.phpError }));

export const works = ({ status, phpError }: Answer): boolean =>
  status !== undefined && status < 500 && !phpError;

/** Says which pages worked before and do not now, and why. Undefined if there are none. */
export function describeBreakage(before: readonly Answer[], after: readonly Answer[]): string | undefined {
  const broken = after.flatMap((answer, at) => {
    const fault = faultOf(before[at] as Answer, answer);
    return fault ? [{ ...answer, fault }] : [];
  });
  const cause = broken.find(({ phpError }) => phpError) ?? broken[0];
  const names = broken.map(({ page }) => page.name);
  const rest = names.splice(MAX_NAMED_PAGES).length;
  if (rest > 0) names.push(plural(rest, 'other page'));
  return cause && `${new Intl.ListFormat('en-GB').format(names)} (${cause.fault})`;
}

function faultOf(before: Answer, after: Answer): string | undefined {
  if (!works(before)) return undefined;
  const { page, status, phpError, failure, isWhole } = after;
  if (phpError) return `PHP error: ${phpError}`;
  if (!works(after)) return failure ?? `HTTP ${status}`;
  if (Number(status) >= 400 && status !== before.status)
    return Number(before.status) < 400 && !page.mayBeHidden ? (failure ?? `HTTP ${status}`) : undefined;
  return before.isWhole && !isWhole ? 'the answer is empty or stops before its end' : undefined;
}

async function askPage(page: Page, address: string, context: AbilityContext, guard?: Guard): Promise<Answer> {
  const check = newCheckId();
  const url = new URL(address);
  url.searchParams.set('wp_abilities_check', check);
  const options = { headers: { ...PAST_CACHES, ...guard?.headers }, timeoutMs: PAGE_TIMEOUT_MS };
  try {
    const web = await context.web();
    const response = await web.probe(url.href, { ...options, method: 'GET' });
    const mayBeCached = guard
      ? response.status === 200 && response.headers.get('x-wp-abilities-check') !== check
      : isFromCache(response);
    if (!mayBeCached) return { page, check, ...readPage(response) };
    // No cache answers a POST, and WordPress shows the same page for it.
    url.href = response.url;
    url.searchParams.set('wp_abilities_check', check);
    return { page, check, ...readPage(await web.probe(url.href, { ...options, method: 'POST' })) };
  } catch (error) {
    return { page, check, isWhole: false, failure: messageOf(error) };
  }
}

function readPage({ status, body }: WebResponse): Pick<Answer, 'status' | 'isWhole' | 'phpError'> {
  const html = new TextDecoder().decode(body);
  const isWhole = (status >= 300 && status < 400) || /<\/html\s*>/i.test(html);
  // A whole page that has these words is an article about them.
  const printed = isWhole && status < 500 ? undefined : PRINTED_ERROR.exec(html)?.[1];
  const withoutFolders =
    printed && plainText(printed).replace(/\S*[\\/](?=(plugins|themes|wp-includes|wp-admin)[\\/])/g, '');
  return { status, isWhole, phpError: withoutFolders && oneLine(withoutFolders, MAX_ERROR_LENGTH) };
}

async function askRest(page: Page, { rest }: AbilityContext, guard?: Guard): Promise<Answer> {
  const check = newCheckId();
  const query = { _fields: 'id', wp_abilities_check: check };
  return rest.request({ route: '/wp/v2/users/me', query, headers: guard?.headers ?? {} }).then(
    ({ status }) => ({ page, check, status, isWhole: true }),
    (error) => {
      const status = error instanceof SiteError ? error.status : undefined;
      return { page, check, status, isWhole: false, failure: messageOf(error) };
    },
  );
}
