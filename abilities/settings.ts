import type { Builtin } from '../src/catalog/builtin.js';
import type { RestClient } from '../src/catalog/source.js';
import type { JsonObject } from '../src/util/json.js';
import { defineAbility } from './support/define.js';
import { changesTo, decoded, fetchRecord } from './support/rest.js';
import { choice, id, integer, object, string } from './support/schema.js';

const ROUTE = '/wp/v2/settings';

/** Only these: a wrong address locks everyone out, the email address owns the site, and plugins' settings hold keys. */
const WRITABLE = {
  title: string("The site's name."),
  description: string('The tagline.'),
  timezone: string('A city, such as Europe/Lisbon.'),
  date_format: string("In PHP's date notation."),
  time_format: string("In PHP's date notation."),
  start_of_week: integer('The first day of the week; 0 is Sunday.', { minimum: 0, maximum: 6 }),
  language: string('An installed locale, such as de_DE.'),
  show_on_front: choice('What the home page shows.', ['posts', 'page']),
  page_on_front: integer('The id of the home page.', { minimum: 0 }),
  page_for_posts: integer('The id of the page that lists posts.', { minimum: 0 }),
  posts_per_page: integer('Posts on each page of the blog.', { minimum: 1 }),
  default_category: id('The category of posts that have no other.'),
  default_comment_status: choice('Whether new posts take comments.', ['open', 'closed']),
  site_logo: id("The id of the logo's image."),
  site_icon: id("The id of the browser icon's image."),
};
const READABLE = { ...WRITABLE, url: string(), email: string() };

const readSettings = async (rest: RestClient, body?: JsonObject) =>
  decoded(
    await fetchRecord(rest, READABLE, { route: ROUTE, method: body ? 'POST' : 'GET', body }),
    'title',
    'description',
  );

export const SETTINGS_ABILITIES: readonly Builtin[] = [
  defineAbility<Record<never, never>>({
    name: 'wp/get-settings',
    label: 'Get settings',
    description:
      "Reads the site's general settings: title, tagline, address, time zone, language, home page and comments.",
    category: 'wp-settings',
    effect: 'read',
    capability: 'manage_options',
    input: {},
    output: object(READABLE),
    ai: {
      use_when: 'You need to know how the site is set up.',
      avoid_when: "You want a plugin's own settings.",
      examples: [{}],
      keywords: ['options', 'configuration'],
    },
    run: (_input, { rest }) => readSettings(rest),
  }),

  defineAbility<{ [Key in keyof typeof WRITABLE]?: unknown }>({
    name: 'wp/update-settings',
    label: 'Update settings',
    description:
      "Changes the site's title, tagline, time zone, language, home page, logo or other general settings.",
    category: 'wp-settings',
    effect: 'write',
    idempotent: true,
    capability: 'manage_options',
    input: WRITABLE,
    output: object({ ...READABLE, note: string() }),
    ai: {
      use_when: 'A setting of the whole site should change.',
      avoid_when:
        "You want to change the site's address or the administrator's email address, which takes wp-admin.",
      side_effects: 'Visitors see the change at once, and settings have no revisions.',
      examples: [{ description: 'Fresh bread daily' }, { show_on_front: 'page', page_on_front: 42 }],
      keywords: ['options', 'rename site', 'front page', 'favicon'],
    },
    async run(changes, { rest }) {
      const saved = await readSettings(rest, changes);
      const unsaved = Object.entries(changes).flatMap(([key, value]) =>
        (saved[key] ?? 0) === value ? [] : key,
      );
      const note = `WordPress did not save ${unsaved.join(' and ')} as given: it is invalid, or not installed.`;
      return { ...saved, note: unsaved.length > 0 ? note : undefined };
    },
    preview: async (changes, { rest }) => changesTo(await readSettings(rest), changes),
  }),
];
