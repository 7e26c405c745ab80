import type { DocumentFormat } from '../documents/format.js';

const DATA = 'meta._elementor_data';
const MODE = 'meta._elementor_edit_mode';

/** Elementor keeps a page as JSON in its meta, and a plain copy in its content for search and SEO plugins. */
export const ELEMENTOR: DocumentFormat = {
  builder: {
    name: 'Elementor',
    field: DATA,
    mark: { field: MODE, value: 'builder' },
    settings: ['meta._elementor_page_settings'],
  },
  fieldsOf({ fields }) {
    // Until a page has an element, visitors get its content.
    const showsContent = /^(\[\])?$/.test(String(fields[DATA] ?? '')) && Boolean(fields.content);
    if (fields[MODE] !== 'builder' || showsContent) return undefined;
    return 'content' in fields ? [DATA, 'content'] : [DATA];
  },
  parse: async (record) => (await import('./document.js')).elementorDocument(record, DATA),
};
