import type { DocumentFormat } from '../documents/format.js';
import { PLUGIN_DOCUMENTS, type PluginDocument } from '../records/plugin-documents.js';

/** A plugin's table or form. Its pack names the parts, such as rows or fields, and what can be set in each. */
export const DECLARED: DocumentFormat = {
  fieldsOf(record) {
    const [field] = record.type.name === PLUGIN_DOCUMENTS.name ? Object.keys(record.fields) : [];
    return field ? [field] : undefined;
  },
  parse: async (record) => (await import('./document.js')).declaredDocument(record as PluginDocument),
};
