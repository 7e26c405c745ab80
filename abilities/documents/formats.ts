import type { StoredRecord } from '../../src/writes/record-type.js';
import { BLOCKS } from '../blocks/format.js';
import type { DocumentFormat } from './format.js';

/** The first format that owns a record reads it. Blocks own all that have content, so they come last. */
export const FORMATS: DocumentFormat[] = [BLOCKS];

export const formatOf = (record: StoredRecord): DocumentFormat =>
  FORMATS.find((format) => format.fieldsOf(record)) ?? BLOCKS;
