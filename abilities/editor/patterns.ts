import type { AdapterError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import { nearest, oneLine } from '../../src/util/text.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { defineAbility } from '../support/define.js';
import { filterByWords } from '../support/filter.js';
import { fetchAll, PAGING, type Paging, pageFrom, pageOf } from '../support/paging.js';
import { refusal } from '../support/refusal.js';
import { fetchList, fetchRecord, lean, unlessMissing } from '../support/rest.js';
import { boolean, integer, list, string } from '../support/schema.js';
import { readableTitle } from '../support/text.js';

const REGISTERED_ROUTE = '/wp/v2/block-patterns/patterns';
const SAVED_ROUTE = '/wp/v2/blocks';
/** The editor's name for a pattern that a user saved is this, then its id. */
const SAVED_PREFIX = 'core/block/';
const SAVED = { id: integer(), title: string(), wp_pattern_sync_status: string() };
const PATTERN = {
  name: string(),
  title: string(),
  description: string(),
  categories: list(undefined, string()),
  synced: boolean(),
};

const isSynced = (saved: JsonObject): boolean => saved.wp_pattern_sync_status !== 'unsynced';

export const listPatterns = defineAbility<Paging & { search?: string }>({
  name: 'wp/list-patterns',
  label: 'List patterns',
  description:
    "Lists or searches block patterns: ready-made sections and page layouts from the theme, plugins and the site's users. Insert one by its name with wp/edit-blocks.",
  category: 'wp-content',
  effect: 'read',
  capability: 'edit_posts',
  input: { search: string('Words in its title, description or category, such as pricing.'), ...PAGING },
  output: pageOf(PATTERN),
  ai: {
    use_when: "You build or design a page, and want sections in the theme's own style.",
    examples: [{ search: 'testimonials' }],
    keywords: ['layout', 'section', 'hero', 'landing page', 'design', 'reusable block', 'synced'],
  },
  async run({ search, ...paging }, { rest }) {
    const shape = { ...PATTERN, keywords: list(undefined, string()), inserter: boolean() };
    const [registered, saved] = await Promise.all([
      fetchList(rest, shape, { route: REGISTERED_ROUTE }),
      fetchAll(rest, SAVED, SAVED_ROUTE, { context: 'view' }).catch(unlessMissing),
    ]);
    const patterns: JsonObject[] = [
      ...(saved?.items ?? []).map((each) => ({
        name: `${SAVED_PREFIX}${each.id}`,
        title: readableTitle(each.title),
        synced: isSynced(each) || undefined,
      })),
      ...registered.filter(({ inserter }) => inserter !== false),
    ];
    const found = filterByWords(patterns, search, ({ title, name, description, categories, keywords }) => [
      title,
      name,
      description,
      categories,
      keywords,
    ]);
    return pageFrom(
      found.map((pattern) => lean(pattern, PATTERN)),
      paging,
    );
  },
});

/** What inserting a pattern adds: its blocks or, for a synced one, the block that shows it. */
export async function patternMarkup(typed: string, context: AbilityContext): Promise<string> {
  const name = typed.trim();
  const id = Number(new RegExp(`^(?:${SAVED_PREFIX})?(\\d+)$`).exec(name)?.[1]);
  if (id) {
    const request = { route: `${SAVED_ROUTE}/${id}`, query: { context: 'view' } };
    const shape = { ...SAVED, content: string(), status: string() };
    const saved = await fetchRecord(context.rest, shape, request).catch(unlessMissing);
    if (saved?.status !== 'publish') throw unknownPattern(name, undefined);
    return isSynced(saved) ? `<!-- wp:block {"ref":${id}} /-->` : String(saved.content);
  }
  const patterns = await context.once('patterns', () =>
    fetchList(context.rest, { name: string(), content: string() }, { route: REGISTERED_ROUTE }),
  );
  const pattern = patterns.find((each) => each.name === name);
  if (pattern) return String(pattern.content);
  const names = patterns.map((each) => String(each.name));
  throw unknownPattern(name, names.find((each) => each.endsWith(`/${name}`)) ?? nearest(name, names));
}

function unknownPattern(name: string, meant: string | undefined): AdapterError {
  return refusal(
    'pattern_not_found',
    `The site has no pattern named ${JSON.stringify(oneLine(name, 100))}`,
    `${meant ? `The nearest is ${meant}. ` : ''}wp/list-patterns gives the names.`,
  );
}
