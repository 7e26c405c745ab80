import { decodeHTML } from 'entities/decode';
import pLimit from 'p-limit';
import type { Web } from '../../src/site/web.js';
import { asStrings, type JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import { formatOf, readableDocument } from '../documents/formats.js';
import type { Builtin } from '../support/builtin.js';
import { defineAbility } from '../support/define.js';
import { integer, list, object, string } from '../support/schema.js';
import type { SiteModel } from '../support/site-model.js';
import { textOfResponse } from './fresh-copy.js';
import { mayAct, statusOf } from './links.js';
import { nameRecord, readSite } from './read-site.js';

const MOST_CHECKED = 5000;
const AT_ONCE = 8;
const USES_NAMED = 5;
const TIME_TO_ANSWER_MS = 10_000;

/** The places that use one address. */
interface Uses {
  readonly names: string[];
  count: number;
}

export const checkLinks = (model: SiteModel): Builtin =>
  defineAbility<{ skip?: number }>({
    name: 'wp/check-links',
    label: 'Check links',
    description:
      "Finds broken links and missing images across the whole site, and says where each is used. It checks the site's own addresses, not other sites'.",
    category: 'wp-content',
    effect: 'read',
    capability: 'edit_posts',
    input: { skip: integer('Goes on from the next_skip of an earlier call.', { minimum: 0 }) },
    output: object({
      checked: integer(),
      items: list(
        undefined,
        object({ url: string(), status: integer(), error: string(), used_in: list(undefined, string()) }),
      ),
      next_skip: integer(`Present if the time or the limit of ${MOST_CHECKED} addresses was reached.`),
      not_checked: list(undefined, string()),
    }),
    ai: {
      use_when: 'You are asked whether any links or images on the site are broken.',
      avoid_when: 'Only one page matters: use wp/view-page with check_links.',
      examples: [{}],
      keywords: ['broken', 'dead', '404', 'missing pictures', 'link checker', 'audit', 'site-wide'],
    },
    async run({ skip = 0 }, context) {
      const web = await context.web();
      const { uses, statuses, notRead } = await collectLinks(model, web, context);
      const addresses = [...uses.keys()].filter((url) => !mayAct(url)).sort();
      const answerOf = async (url: string) =>
        statuses.has(url) ? { status: statuses.get(url) } : statusOf(url, web);
      const { broken, checked } = await checkEach(
        addresses.slice(skip, skip + MOST_CHECKED),
        answerOf,
        context,
      );
      const acting = uses.size - addresses.length;
      const notChecked = [
        ...notRead,
        ...(acting > 0 ? [`${acting} addresses that may act when they are opened`] : []),
      ];
      return {
        checked,
        items: broken.map((item) => {
          const { names, count } = uses.get(String(item.url)) as Uses;
          return {
            ...item,
            used_in: [...names, ...(count > names.length ? [`and ${count - names.length} more`] : [])],
          };
        }),
        next_skip: skip + checked < addresses.length ? skip + checked : undefined,
        not_checked: notChecked.length > 0 ? notChecked : undefined,
      };
    },
  });

/** The site's own addresses in what is published. `statuses` are those of the pages that were opened to find them. */
async function collectLinks(model: SiteModel, web: Web, context: AbilityContext) {
  const { homeUrl } = context.site;
  const uses = new Map<string, Uses>();
  const add = (addresses: readonly string[], base: string, name: string) => {
    const own = addresses.flatMap(
      (each) =>
        (/^[^#]/.test(each) && URL.canParse(each, base) && web.pageUrl(new URL(each, base).href)) || [],
    );
    for (const url of new Set(own)) {
      const known = uses.get(url) ?? { names: [], count: 0 };
      if (known.count++ < USES_NAMED) known.names.push(name);
      uses.set(url, known);
    }
  };
  const statuses = new Map<string, number>();
  let stored: ReadonlySet<string> | undefined;
  const notRead = await readSite(model, 'publish', context, {
    onRecord: async (record) => add(await addressesIn(record), record.link ?? homeUrl, nameRecord(record)),
    async onPage(page, name) {
      const { links, images } = (await import('./page-text.js')).readPage(textOfResponse(page), page.url);
      const shown = [...links.filter(({ isNofollow }) => !isNofollow).map(({ url }) => url), ...images];
      statuses.set(page.url, page.status);
      // A stored link is reported where it can be corrected, and not on each page that shows it.
      stored ??= new Set(uses.keys());
      add(
        shown.filter((url) => !stored?.has(web.pageUrl(url) ?? '')),
        page.url,
        name,
      );
    },
  });
  return { uses, statuses, notRead };
}

async function addressesIn(record: StoredRecord): Promise<string[]> {
  const { url, description, excerpt } = record.fields;
  // Footnotes are HTML inside JSON.
  const footnotes = asStrings(record.fields['meta.footnotes']).map((json) => json.replace(/\\(["/])/g, '$1'));
  const found = [
    ...asStrings(url),
    ...asStrings([description, excerpt, ...footnotes]).flatMap(addressesInHtml),
  ];
  const document = formatOf(record).fieldsOf(record) && (await readableDocument(record));
  document?.rewriteTexts?.((value, kind) => {
    // A block may add the scheme as it renders, as a social link does to an email address.
    if (kind === 'address' && /^\s*(https?:|\/)/i.test(value)) found.push(value);
    if (kind === 'html') found.push(...addressesInHtml(value));
    return value;
  });
  return found.map((address) => address.trim());
}

const addressesInHtml = (html: string): string[] =>
  (html.match(/<[a-z][^<>]*>/gi) ?? []).flatMap((tag) => {
    const attributes = [...tag.matchAll(/\s(?:href|src|poster)\s*=\s*(?:(["'])(.*?)\1|([^\s"'>]+))/gi)].map(
      ([, , quoted, bare]) => decodeHTML(quoted ?? bare ?? ''),
    );
    return [
      ...attributes,
      ...[...decodeHTML(tag).matchAll(/url\(["']?([^"')]+)/g)].map(([, address = '']) => address),
    ];
  });

/** Checks the addresses in order, until the caller's time is nearly up. */
async function checkEach(
  addresses: readonly string[],
  answerOf: (url: string) => Promise<{ status?: number | undefined }>,
  { caller }: AbilityContext,
) {
  const { deadline = Number.POSITIVE_INFINITY, onProgress } = caller;
  const broken: JsonObject[] = [];
  let [started, checked] = [0, 0];
  const check = async (url: string) => {
    if (started >= AT_ONCE && performance.now() > deadline - TIME_TO_ANSWER_MS) return;
    started++;
    const answer = await answerOf(url);
    if (answer.status === undefined || answer.status >= 400) broken.push({ url, ...answer });
    if (++checked % AT_ONCE === 0 || checked === addresses.length) onProgress?.(checked, addresses.length);
  };
  const limit = pLimit(AT_ONCE);
  await Promise.all(addresses.map((url) => limit(check, url)));
  return { broken: broken.sort((a, b) => String(a.url).localeCompare(String(b.url))), checked };
}
