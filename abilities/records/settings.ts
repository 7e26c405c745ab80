import { AdapterError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { PlannedStep } from '../../src/writes/plan.js';
import type { RecordType, StoredRecord } from '../../src/writes/record-type.js';
import { badReference, findReferenced, requireImage } from '../support/references.js';
import { fetchRecord, lean } from '../support/rest.js';
import { choice, id, integer, string } from '../support/schema.js';
import { decoded } from '../support/text.js';

const ROUTE = '/wp/v2/settings';
export const SETTINGS_ID = 'general';
/** WordPress stores its own language as none, and refuses it by name. */
const OWN_LANGUAGE = 'en_US';

/** Only these: a wrong address locks everyone out, the email address owns the site, and plugins' settings hold keys. */
export const WRITABLE_SETTINGS = {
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
  site_logo: integer("The id of the logo's image, or 0 for none.", { minimum: 0 }),
  site_icon: integer("The id of the browser icon's image, or 0 for none.", { minimum: 0 }),
};
const DETAILS = { url: string(), email: string() };
const SHAPE = { ...WRITABLE_SETTINGS, ...DETAILS };

export const SETTINGS: RecordType<JsonObject> = {
  name: 'settings',
  label: 'settings',
  access: { read: 'wp/get-settings', update: 'wp/update-settings' },
  read: async (_id, { rest }) => toRecord(await fetchRecord(rest, SHAPE, { route: ROUTE })),
  async check(step, context) {
    const { fields } = step;
    if (fields.timezone) requireTimeZone(String(fields.timezone));
    const category =
      fields.default_category &&
      (await findReferenced('/wp/v2/categories', fields.default_category, context));
    if (fields.default_category && !category)
      throw badReference('default_category', fields.default_category, 'a category');
    await Promise.all([
      requireHomePages(step, context),
      requireImage('site_logo', fields.site_logo, context),
      requireImage('site_icon', fields.site_icon, context),
    ]);
    const isIdle = fields.page_on_front && { ...step.before?.fields, ...fields }.show_on_front !== 'page';
    return { notes: isIdle ? ['The home page still lists posts, until show_on_front is page.'] : [] };
  },
  async write({ fields }, { rest }) {
    const body = {
      ...fields,
      ...(fields.language === OWN_LANGUAGE && { language: '' }),
      ...(fields.site_logo === 0 && { site_logo: null }),
    };
    return { after: toRecord(await fetchRecord(rest, SHAPE, { route: ROUTE, method: 'POST', body })) };
  },
  judge({ field, planned, stored, sent }) {
    if (decoded({ planned }, 'planned').planned === stored) return { is: 'same' };
    if (field !== 'language' || !sent) return undefined;
    return {
      is: 'loss',
      text: `The language ${planned} is not installed. A person can add it under Settings in wp-admin.`,
    };
  },
};

function toRecord(body: JsonObject): StoredRecord<JsonObject> {
  const settings = decoded(body, 'title', 'description');
  const fields = {
    ...lean(settings, WRITABLE_SETTINGS),
    language: body.language || OWN_LANGUAGE,
    site_logo: body.site_logo ?? 0,
  };
  return {
    type: SETTINGS,
    id: SETTINGS_ID,
    title: 'General settings',
    fields,
    details: lean(settings, DETAILS),
  };
}

function requireTimeZone(timeZone: string): void {
  try {
    new Intl.DateTimeFormat('en', { timeZone });
  } catch {
    throw new AdapterError(
      'invalid_arguments',
      'input.timezone is not a city such as Europe/Lisbon. Nothing was changed.',
    );
  }
}

/** A home page or a posts page that is not published is a 404. */
async function requireHomePages({ before, fields }: PlannedStep, context: AbilityContext): Promise<void> {
  const after = { ...before?.fields, ...fields };
  const startsShowing = fields.show_on_front === 'page';
  const pages = ['page_on_front', 'page_for_posts'].filter((field) => field in fields || startsShowing);
  for (const field of pages.filter((each) => after[each])) {
    const page = await findReferenced('/wp/v2/pages', after[field], context);
    if (page?.status !== 'publish') throw badReference(field, after[field], 'a published page');
  }
  const problem =
    pages.length > 0 &&
    after.show_on_front === 'page' &&
    after.page_on_front === after.page_for_posts &&
    (after.page_on_front
      ? 'The home page and the posts page must differ.'
      : 'A page on the front needs page_on_front.');
  if (problem) throw new AdapterError('invalid_arguments', `${problem} Nothing was changed.`);
}
