import { restoreSecrets } from '../../src/util/secrets/restore.js';
import { recordAfter, updateStep } from '../../src/writes/plan.js';
import { BUILDERS } from '../documents/builder-data.js';
import type { Operation } from '../documents/format.js';
import { formatOf } from '../documents/formats.js';
import type { PostReference } from '../records/posts/index.js';
import type { Builtin } from '../support/builtin.js';
import { defineAbility } from '../support/define.js';
import { choice, list, map, object, string } from '../support/schema.js';
import type { SiteModel } from '../support/site-model.js';
import { documentReference, readDocument } from './documents.js';
import { BLOCK_REF } from './get-outline.js';

const MAX_OPERATIONS = 200;
/** More new refs than this cost more than asking for the one that is needed. */
const MOST_REFS_GIVEN = 5;

const OPERATION = {
  action: choice(
    'What to do. set rewords a block and copy adds one like it. Both keep its styling, and replace drops it.',
    ['insert', 'replace', 'copy', 'move', 'remove', 'set'],
  ),
  ref: string('The block to replace, copy, move, remove or set.'),
  through: string('With ref, the last block of a run, such as a section_end.'),
  before: string('The ref to put it before.'),
  after: string('The ref to put it after. A copy without a place follows its original.'),
  into: string('The ref of a container to put it into.'),
  at: choice('Which end of into, or of the whole text. Without a place, insert adds at the end.', [
    'start',
    'end',
  ]),
  markdown: string("The new text. For set and copy, the block's own text."),
  markup: string('New blocks as block markup, for what Markdown lacks, such as buttons or columns.'),
  pattern: string('A name from wp/list-patterns.'),
  attributes: map(
    'For set and copy: such as level, ordered, text, url or alt, or the names that the outline gives. An Elementor widget also takes color, font_size, align and padding.',
  ),
};

export const editBlocks = (model: SiteModel): Builtin =>
  defineAbility<PostReference & { operations: Operation[] }>({
    name: 'wp/edit-blocks',
    label: 'Edit blocks',
    description:
      "Inserts, replaces, copies, moves, removes or changes blocks or Elementor widgets in a post, page, template, synced pattern, or a block theme's header or footer. The operations are one save, and other blocks stay as they are.",
    category: 'wp-content',
    effect: 'write',
    capability: 'edit_posts',
    input: {
      ...documentReference(model),
      operations: {
        ...list('In order. Every ref is one from wp/get-outline.', {
          ...object(OPERATION, ['action']),
          additionalProperties: false,
        }),
        minItems: 1,
        maxItems: MAX_OPERATIONS,
      },
    },
    required: ['id', 'operations'],
    output: object({
      id: { type: ['integer', 'string'] },
      link: string(),
      blocks: list('The new refs of what was added or changed, if it is little.', object(BLOCK_REF)),
    }),
    ai: {
      use_when:
        'You change part of a page, the footer or the header, such as the text or colour of one heading or widget, or add a section, a button or a pattern to a page.',
      examples: [
        { id: 42, operations: [{ action: 'insert', after: 'k3x9a1b2c3d', markdown: '## Prices' }] },
        { id: 42, operations: [{ action: 'set', ref: 'k3x9a1b2c3d', attributes: { level: 3 } }] },
      ],
      errors: { stale_ref: 'The block has changed since the outline. Get its new ref.' },
      keywords: [
        'section',
        'paragraph',
        'heading',
        'button',
        'reorder',
        'layout',
        'gutenberg',
        'site editor',
        'page builder',
        ...BUILDERS.map(({ name }) => `${name} widget`),
        'accordion',
        'faq question',
        'table row',
      ],
    },
    async plan({ operations, ...reference }, context) {
      const record = await readDocument(model, reference, context);
      const format = formatOf(record);
      const stored = String(record.fields[format.fieldsOf(record)?.[0] ?? 'content']);
      const withSecrets = JSON.parse(JSON.stringify(operations), (_key, value) =>
        typeof value === 'string' ? restoreSecrets(value, stored) : value,
      );
      const document = await format.parse(record);
      const blocks = await document.edit(withSecrets, context);
      return {
        steps: [updateStep(record, document.serialize())],
        delegated: true,
        notes: document.notes,
        async result([outcome]) {
          const after = recordAfter(outcome);
          const { id, link } = after;
          if (blocks.length === 0 || blocks.length > MOST_REFS_GIVEN) return { id, link };
          // WordPress may have respelled a block as it saved, which changes its ref.
          const saved = new Set((await format.parse(after)).outline().map(({ ref }) => ref));
          return { id, link, blocks: blocks.filter(({ ref }) => saved.has(ref)) };
        },
      };
    },
  });
