import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { recordAfter, updateStep } from '../../src/writes/plan.js';
import { attributesOf, blocksIn, parseBlocks } from '../blocks/tree.js';
import { findTemplate, TEMPLATE_TYPES, type Template } from '../records/templates.js';
import type { Builtin } from '../support/builtin.js';
import { defineAbility } from '../support/define.js';
import { templateEditLink } from '../support/edit-links.js';
import { filterByWords } from '../support/filter.js';
import { PAGING, type Paging, pageFrom } from '../support/paging.js';
import { boolean, choice, integer, list, object, string } from '../support/schema.js';

const TEMPLATE = {
  id: string(),
  type: string(),
  title: string(),
  area: string(),
  customized: boolean(),
  used_in: list('The templates that show this part.', string()),
};
const CLASSIC_THEME =
  'The theme is a classic theme, whose templates are code. Its footer and sidebars show widgets: see wp/list-widgets.';

export const TEMPLATE_ABILITIES: readonly Builtin[] = [
  defineAbility<Paging & { search?: string }>({
    name: 'wp/list-templates',
    label: 'List templates',
    description:
      "Lists or searches a block theme's templates and template parts, such as the header and the footer. Their ids go to wp/get-outline and wp/edit-blocks.",
    category: 'wp-themes',
    effect: 'read',
    capability: 'edit_theme_options',
    input: { search: string('Words in its title, id or description.'), ...PAGING },
    output: object({
      total: integer(),
      next_page: integer(),
      items: list(undefined, object(TEMPLATE)),
      note: string(),
    }),
    ai: {
      use_when: 'You change the footer, the header, or the layout of all posts, archives or the 404 page.',
      examples: [{ search: 'footer' }],
      keywords: ['site editor', 'copyright', 'sidebar', 'full site editing'],
    },
    async run({ search, ...paging }, context) {
      const all = (await Promise.all([...TEMPLATE_TYPES.values()].map((type) => type.list(context)))).flat();
      const items = filterByWords(all, search, ({ id, title, details }) => [
        title,
        slugOf(id),
        details.area,
        details.description,
      ]).map((template) => ({ ...describe(template), used_in: usesOf(template, all) }));
      const shownFirst = items.toSorted(
        (a, b) => Number(a.used_in?.length === 0) - Number(b.used_in?.length === 0),
      );
      return { ...pageFrom(shownFirst, paging), note: all.length === 0 ? CLASSIC_THEME : undefined };
    },
  }),

  defineAbility<{ id: string; post_type?: string }>({
    name: 'wp/reset-template',
    label: 'Reset a template',
    description:
      "Discards the site's own changes to a template or template part, so that the theme's version shows again.",
    category: 'wp-themes',
    effect: 'destructive',
    idempotent: true,
    capability: 'edit_theme_options',
    input: {
      id: string('An id from wp/list-templates.', { minLength: 1 }),
      post_type: choice('Needed only where a template and a part share the id.', [...TEMPLATE_TYPES.keys()]),
    },
    required: ['id'],
    output: object(TEMPLATE),
    ai: {
      use_when: "A customized header, footer or template should be the theme's default again.",
      side_effects: 'Its revisions are deleted. wp/undo-change brings back its last text.',
      examples: [{ id: 'twentytwentyfive//footer' }],
      keywords: ['revert', 'original', 'clear customizations'],
    },
    async plan(reference, context) {
      const template = await findTemplate(reference, context);
      return {
        steps: [updateStep(template, template.fields.source === 'custom' ? { source: 'theme' } : {})],
        summary: "The site's own changes to it are discarded.",
        result: ([outcome]) => describe(recordAfter(outcome)),
      };
    },
  }),
];

/** A template as wp/get-content gives it. */
export function presentTemplate(template: Template, context: AbilityContext): JsonObject {
  const { id, type, title } = describe(template);
  const edit_link = templateEditLink(String(type), template.id, context);
  return { id, type, title, edit_link, content: template.fields.content };
}

function describe({ id, title, fields, details }: Template): JsonObject {
  return { id, type: details.postType, title, area: details.area, customized: fields.source === 'custom' };
}

const slugOf = (id: unknown): string => String(id).replace(/^.*\/\//, '');

/** Themes ship parts that no template shows, where an edit would not be seen. */
function usesOf({ id, details }: Template, all: readonly Template[]): string[] | undefined {
  if (details.postType !== 'wp_template_part') return undefined;
  const shows = ({ fields }: Template) =>
    blocksIn(parseBlocks(String(fields.content))).some(
      (block) => block.name === 'core/template-part' && attributesOf(block)?.slug === slugOf(id),
    );
  return all.filter(shows).map((each) => slugOf(each.id));
}
