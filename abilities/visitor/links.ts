import type { Web } from '../../src/site/web.js';
import { AdapterError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import type { PageText } from './page-text.js';

const MOST_CHECKED = 100;
/** WordPress's own ways to name a page. A link with any other parameter may act, as one that fills a cart does. */
const NAMING_PARAMETER =
  /^(p|page_id|attachment_id|cat|tag|author|m|paged|page|post_type|name|pagename|feed|s|ver|utm_\w+)$/;

/** Requests the page's links and images that are on the site itself, and gives those that fail. */
export async function checkLinksOfPage(
  { links, images, deadAnchors }: PageText,
  web: Web,
): Promise<JsonObject> {
  const own = new Map<string, { text?: string; isSkipped: boolean }>();
  for (const { url, text, isNofollow } of [
    ...links,
    ...images.map((url) => ({ url, text: '', isNofollow: false })),
  ]) {
    const address = web.pageUrl(url);
    if (!address || own.has(address)) continue;
    own.set(address, { text, isSkipped: isNofollow || mayAct(address) });
  }
  const chosen = [...own].filter(([, { isSkipped }]) => !isSkipped).slice(0, MOST_CHECKED);
  const answers = await Promise.all(
    chosen.map(async ([url, { text }]) => ({ url, text: text || undefined, ...(await statusOf(url, web)) })),
  );
  return {
    links_checked: chosen.length,
    links_not_checked: own.size - chosen.length || undefined,
    broken_links: [
      ...answers.filter(({ status }) => status === undefined || status >= 400),
      ...deadAnchors.map(({ url, text }) => ({ url, text, error: 'no_such_anchor' })),
    ],
  };
}

export const mayAct = (url: string): boolean =>
  ![...new URL(url).searchParams.keys()].every((name) => NAMING_PARAMETER.test(name));

export async function statusOf(url: string, web: Web): Promise<{ status?: number; error?: string }> {
  try {
    const { status } = await web.visit(url, 'HEAD');
    // Some hosts refuse HEAD.
    return { status: [403, 405, 501].includes(status) ? (await web.visit(url)).status : status };
  } catch (error) {
    if (!(error instanceof AdapterError)) throw error;
    return { error: error.code };
  }
}
