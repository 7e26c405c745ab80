import { AdapterError } from '../../src/util/errors.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import { BLOCKS } from '../blocks/format.js';
import { ELEMENTOR } from '../elementor/format.js';
import { DECLARED } from '../plugin-documents/format.js';
import type { Document, DocumentFormat } from './format.js';

/** The first format that owns a record reads it. Blocks own all that have content, so they come last. */
export const FORMATS: DocumentFormat[] = [DECLARED, ELEMENTOR, BLOCKS];

export const formatOf = (record: StoredRecord): DocumentFormat =>
  FORMATS.find((format) => format.fieldsOf(record)) ?? BLOCKS;

/** Undefined if the stored data is damaged. One such page must not stop a search of the site. */
export const readableDocument = (record: StoredRecord): Promise<Document | undefined> =>
  formatOf(record)
    .parse(record)
    .catch((error) => (error instanceof AdapterError ? undefined : Promise.reject(error)));
