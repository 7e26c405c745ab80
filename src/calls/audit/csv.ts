import { stringify } from 'csv-stringify/sync';
import type { AuditRecord } from './record.js';

const COLUMNS = [
  'time',
  'site',
  'user',
  'client',
  'ability',
  'effect',
  'decision',
  'outcome',
  'duration_ms',
  'input',
  'caller',
  'id',
  'targets',
  'change',
  'action',
  'message',
];

export const csvHeader = (): string => csvLine(COLUMNS);

export const csvRecord = (record: AuditRecord): string => csvLine(COLUMNS.map((column) => record[column]));

/** A cell that starts like a formula gets an apostrophe, which makes a spreadsheet show it as text. */
function csvLine(cells: unknown[]): string {
  return stringify([cells], { escape_formulas: true, quoted_string: true, eof: false });
}
