import type { DocumentFormat } from '../documents/format.js';
import { ELEMENTOR_STORAGE } from './storage.js';

const { field: DATA, mark } = ELEMENTOR_STORAGE;

/** Elementor keeps a page as JSON in its meta, and a plain copy in its content for search and SEO plugins. */
export const ELEMENTOR: DocumentFormat = {
  builder: ELEMENTOR_STORAGE,
  fieldsOf({ fields }) {
    // Until a page has an element, visitors get its content.
    const showsContent = /^(\[\])?$/.test(String(fields[DATA] ?? '')) && Boolean(fields.content);
    if (fields[mark.field] !== mark.value || showsContent) return undefined;
    return 'content' in fields ? [DATA, 'content'] : [DATA];
  },
  parse: async (record) => (await import('./document.js')).elementorDocument(record, DATA),
  readPalette: async (context) => (await import('./colors.js')).readPalette(context),
};
