import { AdapterError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { createStep, recordAfter, updateStep } from '../../src/writes/plan.js';
import { childrenOf, createBlock, parseBlocks, serialize } from '../blocks/tree.js';
import { BUILDERS } from '../documents/builder-data.js';
import { flatten, unflatten } from '../records/styles/paths.js';
import { listAreas, listWidgets, WIDGETS, type Widget } from '../records/widgets.js';
import type { Builtin } from '../support/builtin.js';
import { defineAbility } from '../support/define.js';
import { planRemoval } from '../support/plans.js';
import { boolean, integer, list, map, object, string } from '../support/schema.js';

const WIDGET = { id: string(), type: string(), sidebar: string(), position: integer(), settings: map() };
const NO_AREAS =
  'The theme has no widget areas. On a block theme, the footer and the sidebar are template parts: see wp/list-templates.';

interface WidgetInput {
  id?: string;
  sidebar?: string;
  position?: number;
  markdown?: string;
  type?: string;
  settings?: JsonObject;
}

const IN_BUILDER = `It is in ${BUILDERS.map(({ name }) => name).join(' or ')}: use wp/edit-blocks.`;

export const WIDGET_ABILITIES: readonly Builtin[] = [
  defineAbility<{ sidebar?: string }>({
    name: 'wp/list-widgets',
    label: 'List widgets',
    description:
      "Lists a classic theme's widget areas, such as its sidebar and footer, and the widgets in them with their text and settings.",
    category: 'wp-widgets',
    effect: 'read',
    capability: 'edit_theme_options',
    input: { sidebar: string('Only the widgets of this area.') },
    output: object({
      total: integer(),
      items: list(undefined, object(WIDGET)),
      sidebars: list(undefined, object({ id: string(), name: string() })),
      note: string(),
    }),
    ai: {
      use_when: 'You want to see or change the sidebar or the footer of a classic theme.',
      examples: [{}],
      keywords: ['widget area', 'appearance'],
    },
    async run({ sidebar }, context) {
      const [widgets, sidebars] = await Promise.all([listWidgets(context), listAreas(context)]);
      const items = widgets.filter(({ fields }) => !sidebar || fields.sidebar === sidebar).map(describe);
      return { total: items.length, items, sidebars, note: sidebars.length === 0 ? NO_AREAS : undefined };
    },
  }),

  defineAbility<WidgetInput>({
    name: 'wp/save-widget',
    label: 'Save a widget',
    description: "Adds a widget to a classic theme's sidebar or footer, or with an id edits or moves one.",
    category: 'wp-widgets',
    effect: 'write',
    capability: 'edit_theme_options',
    input: {
      id: string('The widget to change. Without it, one is added.'),
      sidebar: string('The area that shows it, from wp/list-widgets. A new widget needs one.'),
      position: integer('Its place in the area, from 1. A new widget goes last.', { minimum: 1 }),
      markdown: string('The whole text of a block or text widget.'),
      type: string('The kind of a new widget, such as search or recent-posts. By default, block.'),
      settings: map('The settings to change, named as wp/list-widgets gives them.'),
    },
    output: object(WIDGET),
    ai: {
      use_when: 'Text or a feature should appear in a widget area of a classic theme.',
      avoid_when: ['The theme is a block theme: use wp/list-templates and wp/edit-blocks.', IN_BUILDER],
      examples: [
        { sidebar: 'sidebar-1', markdown: 'Open from **nine**.' },
        { id: 'recent-posts-2', settings: { title: 'News' } },
      ],
      keywords: ['widget area', 'edit', 'reorder'],
    },
    async plan({ id, sidebar, position, markdown, type, settings }, context) {
      if (!id && !sidebar)
        throw new AdapterError('invalid_arguments', 'Give the sidebar to add to, or the id of a widget.');
      const widget = id ? await context.records.read(WIDGETS, id) : undefined;
      const id_base = String(widget?.fields.id_base ?? type ?? 'block');
      if (type && type !== id_base)
        throw new AdapterError('invalid_arguments', `It is a ${id_base} widget, and its type cannot change.`);
      const text = markdown === undefined ? {} : await textSettings(id_base, markdown, context);
      const fields = { id_base, sidebar, position, ...flatten({ instance: { ...settings, ...text } }) };
      return {
        steps: [widget ? updateStep(widget, fields) : createStep(WIDGETS, fields)],
        result: ([outcome]) => ({ ...describe(recordAfter(outcome)), settings: undefined }),
      };
    },
  }),

  defineAbility<{ id: string; force?: boolean }>({
    name: 'wp/delete-widget',
    label: 'Delete a widget',
    description: 'Takes a widget off the site. It is kept among the inactive widgets, unless force is set.',
    category: 'wp-widgets',
    effect: 'destructive',
    idempotent: true,
    capability: 'edit_theme_options',
    input: {
      id: string('The id of the widget.', { minLength: 1 }),
      force: boolean('Deletes it with its settings, for good.', { default: false }),
    },
    required: ['id'],
    output: object({ id: string(), status: string() }),
    ai: {
      use_when: 'A widget should no longer be in the sidebar or the footer.',
      avoid_when: IN_BUILDER,
      examples: [{ id: 'block-3' }],
      keywords: ['remove', 'widget area'],
    },
    plan: async ({ id, force = false }, { records: { read } }) => planRemoval(await read(WIDGETS, id), force),
  }),
];

function describe({ id, fields }: Widget): JsonObject {
  const { id_base, sidebar, position, instance } = unflatten(fields);
  return { id, type: id_base, sidebar, position, settings: instance };
}

async function textSettings(type: string, markdown: string, context: AbilityContext): Promise<JsonObject> {
  if (!/^(block|text|custom_html)$/.test(type))
    throw new AdapterError('invalid_arguments', `A ${type} widget takes no markdown.`, {
      hint: 'Give its settings.',
    });
  const { wholeMarkdown } = await import('../editor/markdown-input.js');
  const { content } = await wholeMarkdown(
    markdown,
    { fields: {} },
    type === 'block' ? 'block' : 'classic',
    context,
  );
  if (type !== 'block' || childrenOf(parseBlocks(content)).length < 2)
    return { [type === 'text' ? 'text' : 'content']: content };
  // The widget editor reads only a widget's first block.
  return { content: serialize(createBlock('group', {}, [`<div class="wp-block-group">${content}</div>`])) };
}
