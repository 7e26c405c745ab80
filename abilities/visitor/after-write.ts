import { decodeHTML } from 'entities/decode';
import type { WebResponse } from '../../src/site/web.js';
import { within } from '../../src/util/waiting.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { StepOutcome } from '../../src/writes/plan.js';
import { MEDIA_ROUTE } from '../records/media.js';
import { fetchRecord } from '../support/rest.js';
import { string } from '../support/schema.js';
import { plainText } from '../support/text.js';
import { clearCaches } from './caches.js';
import { isFromCache, textOfResponse, visitUncached } from './fresh-copy.js';
import { isPublic, type Sign, signOf, wordsOf } from './signs.js';

/** The write has happened, and a slow page must not hold up its answer. */
const LOOK_FOR_MS = 8000;
const NO_CACHE_SEEN = 'no page cache seen';
const NO_CACHE_KEPT_MS = 5 * 60_000;
const UNKNOWN_CACHE =
  "A cache that cannot be cleared from here, such as the host's or a CDN's, has a stale copy.";
const MAY_BE_STALE =
  "Visitors may still see the old page: it came from a cache that cannot be cleared from here, such as the host's or a CDN's, whose copy may be stale.";

/** Clears the caches that a call's changes have made stale, and then looks at one page. Gives what the agent must know. */
export async function afterWrite(
  outcomes: readonly StepOutcome[],
  context: AbilityContext,
): Promise<string[]> {
  const notes = await reachVisitors(outcomes.filter(isPublic), context);
  const looks = [...new Set(outcomes.flatMap(({ step }) => step.afterwards ?? []))];
  return [...notes, ...(await Promise.all(looks.map((each) => each(context)))).flat()];
}

async function reachVisitors(changes: readonly StepOutcome[], context: AbilityContext): Promise<string[]> {
  if (changes.length === 0) return [];
  const { notCleared } = await clearCaches(
    changes.some((each) => mayBeInBuilder(each, context)),
    context,
  );
  const sign = bestSign(changes, context.site.homeUrl);
  const isPlugins = changes.every(({ step }) => step.action === 'run' || step.type.undo?.hasHiddenEffects);
  const isBlind = changes.every(({ step }) => step.action === 'run');
  const timeLeft = (context.caller.deadline ?? Number.POSITIVE_INFINITY) - performance.now();
  const seen =
    sign &&
    (await within(
      Math.min(LOOK_FOR_MS, timeLeft / 2),
      (isBlind ? lookForCache(context) : look(sign, isPlugins, context)).catch(() => undefined),
    ));
  const next = `A person can clear it in ${context.site.adminUrl} or at the host.`;
  if (seen === 'stale')
    return [
      `Visitors still see the old page at ${sign?.url}.`,
      ...(notCleared.length > 0 ? notCleared : [UNKNOWN_CACHE]),
      next,
    ];
  if (seen === 'redirected')
    return [
      `Visitors cannot reach it, since ${sign?.url} redirects to another address. Remove that redirect, or choose another slug.`,
    ];
  if (seen === 'cached' && notCleared.length === 0) return [MAY_BE_STALE, next];
  if (seen === 'missing' && sign?.ifMissing && (!sign.isGone || sign.url !== context.site.homeUrl))
    return [sign.ifMissing];
  // One page that is up to date says nothing of the others.
  const isKnownFresh = seen === 'shown' && changes.length === 1 && sign?.url !== context.site.homeUrl;
  return notCleared.length === 0 || isKnownFresh
    ? []
    : ['Visitors may still see the old page.', ...notCleared, next];
}

/** The last sign that has a phrase, or else the last of all. Finding one compares texts, so it stops at the first phrase. */
function bestSign(changes: readonly StepOutcome[], homeUrl: string): Sign | undefined {
  let last: Sign | undefined;
  for (const change of changes.filter(({ status }) => status === 'done').reverse()) {
    const sign = signOf(change, homeUrl);
    if (sign?.phrase) return sign;
    last ??= sign;
  }
  return last;
}

/** A builder caches its own posts, with the images and plugins' data in them. */
function mayBeInBuilder({ step, before, after }: StepOutcome, { site }: AbilityContext): boolean {
  if (!step.type.name.startsWith('post:'))
    return !/^(comment|user|menu|menu-item|widget|template.*|styles)$/.test(step.type.name);
  const keys = site.packs.flatMap(({ cache }) => (cache?.kind === 'builder' ? [cache.meta] : []));
  // A builder's settings may be posts too, whose type is then not one that visitors open.
  return keys.some(
    (key) =>
      !key ||
      [before, after].some((post) =>
        Object.entries(post?.fields ?? {}).some(
          ([field, value]) => field.startsWith(`meta.${key}`) && Object.keys(value ?? '').length > 0,
        ),
      ),
  );
}

/** `cached` is a copy from a cache, which may or may not be stale. `redirected` means that the address leads elsewhere. */
type Seen = 'shown' | 'stale' | 'cached' | 'missing' | 'redirected';

/** A plugin's ability leaves nothing to look for but the headers of a cache. A site without them is not asked each time. */
async function lookForCache(context: AbilityContext): Promise<Seen | undefined> {
  const { memory, homeUrl } = context.site;
  if (await memory.get(NO_CACHE_SEEN)) return undefined;
  if (isFromCache(await (await context.web()).visit(homeUrl))) return 'cached';
  await memory.set(NO_CACHE_SEEN, 'true', NO_CACHE_KEPT_MS);
  return undefined;
}

/** Takes one request if the page shows the change. A second one tells a stale copy from a page that lacks it anyway. */
async function look(sign: Sign, isPlugins: boolean, context: AbilityContext): Promise<Seen | undefined> {
  const web = await context.web();
  const page = await web.visit(sign.url);
  const ifCached = isFromCache(page) ? 'cached' : undefined;
  const isHome = sign.url === context.site.homeUrl;
  if (!isHome && !isPlugins && !sign.isGone && leadsElsewhere(page, sign.url))
    return ifCached ? 'stale' : 'redirected';
  if (!sign.phrase && !sign.isGone && (isHome || page.status === 200)) return ifCached;
  if (shows(page, sign)) return 'shown';
  if (sign.image)
    return look(
      { ...sign, image: undefined, phrase: await nameOfFile(sign.image, context) },
      isPlugins,
      context,
    );
  // Much of what plugins store never shows on a page.
  if (isPlugins && !ifCached) return undefined;
  const fresh = await visitUncached(sign.url, web);
  if (shows(fresh, sign)) return 'stale';
  return fresh.status === 200 && sign.ifMissing ? 'missing' : ifCached;
}

/** As a phrase, with the folder and without the extension, since a page may show a smaller copy. */
async function nameOfFile(id: number, { rest }: AbilityContext): Promise<string> {
  const file = await fetchRecord(rest, { source_url: string() }, { route: `${MEDIA_ROUTE}/${id}` });
  const path = String(file.source_url).split('/').slice(-2).join('/');
  return wordsOf(path.replace(/(-scaled)?\.\w+$/, '')).join(' ');
}

/** With plain permalinks an address has no path of its own, and WordPress may redirect it to the same page. */
function leadsElsewhere({ url: reached, status }: WebResponse, url: string): boolean {
  const [wanted, got] = [new URL(url), new URL(reached)];
  return (
    !wanted.search &&
    (wanted.pathname.toLowerCase() !== got.pathname.toLowerCase() || (status >= 300 && status < 400))
  );
}

function shows(page: WebResponse, { url, phrase, isGone = false, inBody }: Sign): boolean {
  // WordPress redirects the address of a post that has gone to any other that starts the same.
  const isThere = page.status === 200 && (!isGone || new URL(page.url).pathname === new URL(url).pathname);
  if (phrase === undefined) return isThere !== isGone;
  const html = textOfResponse(page);
  const body = plainText(html.replace(/<(head|script|style)\b.*?<\/\1>/gis, ' '));
  const has = (text: string) => ` ${wordsOf(text).join(' ')} `.includes(` ${phrase} `);
  return isThere && (has(body) || (!inBody && has(decodeHTML(html)))) !== isGone;
}
