import { defineAbility } from '../support/define.js';
import { fold } from '../support/fold.js';
import { boolean, integer, list, object, string } from '../support/schema.js';
import { checkLinks } from './links.js';

const LINK = { text: string(), url: string() };
const NOTES: Readonly<Record<number, string>> = {
  401: 'The site asks visitors for a password.',
  404: 'Visitors find nothing here. They do not see drafts, or private or scheduled items.',
};

export const viewPage = defineAbility<{ url?: string; search?: string; check_links?: boolean }>({
  name: 'wp/view-page',
  label: 'View a page as a visitor',
  description:
    'Shows how a page of the site looks to a visitor, and can check it for broken links. Gives its status, title, text and links, without signing in.',
  category: 'wp-content',
  effect: 'read',
  capability: 'read',
  input: {
    url: string('The address or path of a page of this site. Without it, the home page.', {
      maxLength: 2000,
    }),
    search: string('Gives only the lines and links that hold this text.'),
    check_links: boolean(
      'Requests its links and images on this site, and gives those that fail in place of links.',
    ),
  },
  output: object({
    url: string(),
    status: integer(),
    title: string(),
    text: string(),
    links: list(undefined, object(LINK)),
    redirects_to: string(),
    links_checked: integer(),
    links_not_checked: integer('Those past the first 100, and those that may act when they are followed.'),
    broken_links: list(undefined, object({ ...LINK, status: integer(), error: string() })),
    note: string(),
  }),
  ai: {
    use_when: 'You want to see that a change shows on the live site, or what visitors get at an address.',
    examples: [{ url: '/about/' }, { url: '/', check_links: true }],
    keywords: ['see', 'preview', 'front end', 'rendered', 'verify', 'broken links', 'dead links', '404'],
  },
  async run({ url, search = '', check_links }, context) {
    const [web, { readPage }] = await Promise.all([context.web(), import('./page-text.js')]);
    const response = await web.visit(url?.trim() || context.site.homeUrl);
    const { status, headers } = response;
    const head = { url: response.url, status, redirects_to: headers.get('location') ?? undefined };
    const [type = ''] = (headers.get('content-type') ?? 'text/html').split(';');
    if (!/^text\/|xml$/.test(type)) return { ...head, note: `It is a file of the type ${type}.` };

    const source = new TextDecoder().decode(response.body);
    const page = type.includes('html')
      ? readPage(source, response.url)
      : { title: '', lines: source.split('\n'), links: [], images: [], deadAnchors: [] };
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
      text: page.lines.filter(fits).join('\n'),
      ...(check_links ? await checkLinks(page, web) : { links }),
      note: NOTES[status],
    };
  },
});
