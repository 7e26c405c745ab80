import type { DocumentFormat } from '../documents/format.js';

/** Where a post or a template, a block widget and a text widget keep their markup. */
const FIELDS = ['content', 'instance.content', 'instance.text'];

/** Block markup, and classic HTML, in which each paragraph counts as a block. */
export const BLOCKS: DocumentFormat = {
  fieldsOf({ fields }) {
    const field = FIELDS.find((each) => typeof fields[each] === 'string');
    return field ? [field] : undefined;
  },
  parse: async (record) =>
    (await import('./block-document.js')).blockDocument(record, BLOCKS.fieldsOf(record)?.[0] ?? 'content'),
};
