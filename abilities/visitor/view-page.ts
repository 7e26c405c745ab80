import type { Web, WebResponse } from '../../src/site/web.js';
import { AdapterError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { Builtin } from '../support/builtin.js';
import { defineAbility } from '../support/define.js';
import { fold } from '../support/fold.js';
import { boolean, integer, list, map, object, string } from '../support/schema.js';
import type { SiteModel } from '../support/site-model.js';
import { textOfResponse, visitUncached } from './fresh-copy.js';
import { checkLinksOfPage } from './links.js';
import type { PageText } from './page-text.js';
import { addressOfPost } from './previews.js';

const LINK = { text: string(), url: string() };
const USUAL_WIDTH = 1280;
const NOTES: Readonly<Record<number, string>> = {
  401: 'The site asks visitors for a password.',
  404: 'Visitors find nothing here. They do not see drafts, or private or scheduled items.',
};
const STALE =
  'Visitors get an older copy from a cache than the site would render now. Run wp/clear-cache. If it stays stale, the cache is at the host or a CDN.';

interface ViewInput {
  url?: string;
  id?: number | string;
  search?: string;
  check_links?: boolean;
  screenshot?: boolean;
  width?: number;
  top?: number;
}

export const viewPage = (model: SiteModel | undefined): Builtin =>
  defineAbility<ViewInput>({
    name: 'wp/view-page',
    label: 'View a page as a visitor',
    description:
      'Shows how a page of the site looks to a visitor, as text or as a screenshot, and can check it for broken links. Gives its status, title, description, text and links, without signing in.',
    category: 'wp-content',
    effect: 'read',
    capability: 'read',
    input: {
      url: string('The address or path of a page of this site. Without it, the home page.', {
        maxLength: 2000,
      }),
      id: model && {
        type: ['integer', 'string'],
        description: 'In place of url, the id of a post or page, which may be a draft.',
      },
      screenshot: boolean('Gives a picture of the page in place of its text and links.'),
      width: integer('The width of the screen for a screenshot. A phone has 390.', {
        minimum: 280,
        maximum: 2560,
        default: USUAL_WIDTH,
      }),
      top: integer('How many pixels down a long page the screenshot starts.', { minimum: 0 }),
      search: string('Gives only the lines and links that hold this text.'),
      check_links: boolean(
        'Requests its links and images on this site, and gives those that fail in place of links.',
      ),
    },
    output: object({
      url: string(),
      status: integer(),
      title: string(),
      description: string(),
      robots: string(),
      text: string(),
      links: list(undefined, object(LINK)),
      screenshot: map(),
      redirects_to: string(),
      links_checked: integer(),
      links_not_checked: integer('Those past the first 100, and those that may act when they are followed.'),
      broken_links: list(undefined, object({ ...LINK, status: integer(), error: string() })),
      note: string(),
    }),
    ai: {
      use_when: 'You want to see that a change shows on the live site, or what visitors get at an address.',
      examples: [{ url: '/about/' }, { url: '/', screenshot: true, width: 390 }],
      keywords: [
        'see',
        'preview',
        'front end',
        'rendered',
        'verify',
        'screenshot',
        'look',
        'mobile',
        'broken links',
        '404',
      ],
    },
    async run({ url, id, ...input }, context) {
      if (url && id !== undefined) throw new AdapterError('invalid_arguments', 'Give url or id, not both.');
      const target =
        model && id !== undefined
          ? await addressOfPost(model, id, context)
          : { url: url?.trim() || context.site.homeUrl };
      const result = await view(target.url, target.shownAs === undefined, input, context);
      if (!target.shownAs) return result;
      // The address holds a token that opens the draft, and a page may repeat its own address.
      const token = [...new URL(target.url).searchParams.values()].at(-1) as string;
      return {
        ...JSON.parse(JSON.stringify(result).replaceAll(token, '')),
        url: target.shownAs,
        robots: undefined,
      };
    },
  });

async function view(
  url: string,
  mayBeCached: boolean,
  input: ViewInput,
  context: AbilityContext,
): Promise<JsonObject> {
  const { search = '', check_links, screenshot } = input;
  const web = await context.web();
  const response = await web.visit(url);
  const { status, headers } = response;
  const head = { url: response.url, status, redirects_to: headers.get('location') ?? undefined };
  const [type = ''] = (headers.get('content-type') ?? 'text/html').split(';');
  if (!/^text\/|xml$/.test(type)) return { ...head, note: `It is a file of the type ${type}.` };

  const page = await read(response);
  const [isOld, picture] = await Promise.all([
    mayBeCached &&
      type.includes('html') &&
      !head.redirects_to &&
      isStale(response, page, web).catch(() => false),
    screenshot && !head.redirects_to ? photograph(response.url, input, web, context) : undefined,
  ]);
  const fits = (text: string) => fold(text).includes(fold(search));
  const { origin } = new URL(response.url);
  const links = page.links
    .filter((link) => fits(link.text) || fits(link.url))
    .map((link) => ({
      text: link.text,
      url: link.url.startsWith(`${origin}/`) ? link.url.slice(origin.length) : link.url,
    }));
  return {
    ...head,
    title: page.title,
    description: page.description,
    robots: [page.robots ?? [], headers.get('x-robots-tag') ?? []].flat().join(', ') || undefined,
    ...(picture?.members ?? { text: page.lines.filter(fits).join('\n') }),
    ...(check_links ? await checkLinksOfPage(page, web) : !picture && { links }),
    note: [isOld ? STALE : NOTES[status], picture?.note].filter(Boolean).join(' ') || undefined,
  };
}

async function read(response: WebResponse): Promise<PageText> {
  const source = textOfResponse(response);
  if (!(response.headers.get('content-type') ?? 'html').includes('html'))
    return { title: '', lines: source.split('\n'), links: [], images: [], deadAnchors: [] };
  return (await import('./page-text.js')).readPage(source, response.url);
}

/** A page may differ on every visit, as with a random quote. So only what two fresh copies agree on is compared. */
async function isStale(response: WebResponse, page: PageText, web: Web): Promise<boolean> {
  const partsOf = ({ status }: WebResponse, { title, description, robots, lines, images }: PageText) =>
    new Set([status, title, description, robots, ...lines, ...images]);
  const readFresh = async () => {
    const fresh = await visitUncached(response.url, web);
    return partsOf(fresh, await read(fresh));
  };
  const [cached, first] = [partsOf(response, page), await readFresh()];
  const lacking = [...first].filter((part) => !cached.has(part));
  if (lacking.length === 0 && cached.size === first.size) return false;
  const second = await readFresh();
  const isSteady = first.size === second.size && [...first].every((part) => second.has(part));
  return isSteady || lacking.some((part) => second.has(part));
}

async function photograph(
  url: string,
  { width = USUAL_WIDTH, top = 0 }: ViewInput,
  web: Web,
  { caller }: AbilityContext,
) {
  if (!caller.browser)
    throw new AdapterError('browser_not_allowed', 'This server takes no screenshots for remote callers.', {
      hint: 'Its operator can allow them with --browser. Leave screenshot out to get the text.',
    });
  const { data, height, pageHeight, isLoaded } = await web.screenshot(url, {
    width,
    top,
    browser: caller.browser.path,
  });
  const end = Math.min(top, pageHeight - 1) + height;
  const notes = [
    end < pageHeight && `The page is ${pageHeight} pixels tall. For the next part, set top to ${end}.`,
    !isLoaded && 'The page had not finished loading.',
  ];
  return {
    members: { screenshot: { type: 'image', data, width, height } },
    note: notes.filter(Boolean).join(' '),
  };
}
