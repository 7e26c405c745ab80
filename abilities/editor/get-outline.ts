import { formatOf } from '../documents/formats.js';
import type { PostReference } from '../records/posts/index.js';
import type { Builtin } from '../support/builtin.js';
import { defineAbility } from '../support/define.js';
import { boolean, integer, list, map, object, string } from '../support/schema.js';
import type { SiteModel } from '../support/site-model.js';
import { documentReference, readDocument } from './documents.js';

interface OutlineInput extends PostReference {
  search?: string | string[];
  name?: string;
  markup?: boolean;
}

export const BLOCK_REF = { ref: string(), name: string() };

export const getOutline = (model: SiteModel): Builtin =>
  defineAbility<OutlineInput>({
    name: 'wp/get-outline',
    label: 'Get an outline of blocks',
    description:
      'Lists the blocks or Elementor widgets of a post, page, template, template part, synced pattern or navigation in order, each with the start of its text and the ref that wp/edit-blocks takes.',
    category: 'wp-content',
    effect: 'read',
    capability: 'edit_posts',
    input: {
      ...documentReference(model),
      search: {
        type: ['string', 'array'],
        description: 'Only the blocks whose own text holds this, or one of these.',
        items: string(),
      },
      name: string('Only blocks of this type, such as heading.'),
      markup: boolean('Also gives the markup of each block.'),
    },
    required: ['id'],
    output: object({
      blocks: list(
        undefined,
        object({
          ...BLOCK_REF,
          text: string(),
          text_in: string('The setting of a widget that holds its text.'),
          attributes: map('Its other texts, links and images, by the names that set takes.'),
          level: integer(),
          url: string(),
          id: { type: ['integer', 'string'], description: 'Where the content that it shows is edited.' },
          section_end: string('The ref of the last block under a heading.'),
          depth: integer(),
          parents: list(undefined, object(BLOCK_REF)),
          note: string(),
          markup: string(),
        }),
      ),
      note: string(),
    }),
    ai: {
      use_when: 'You are about to add, move, change or remove a block, or want the structure of a long text.',
      examples: [{ id: 42, search: 'Opening hours' }, { id: 'twentytwentyfive//footer' }],
      keywords: ['structure', 'sections', 'headings', 'paragraph', 'button', 'gutenberg', 'page builder'],
    },
    async run({ search, name, markup, ...reference }, context) {
      const record = await readDocument(model, reference, context);
      const searches = [search ?? []].flat().filter((each) => each.trim() !== '');
      const filter = { search: searches.length > 0 ? searches : undefined, name, withMarkup: markup };
      const blocks = (await formatOf(record).parse(record)).outline(filter);
      const isMiss = blocks.length === 0 && (filter.search || name);
      return { blocks, note: isMiss ? 'No block fits. Without search and name, all are listed.' : undefined };
    },
  });
