import { type Info, parse } from 'csv-parse/sync';
import { messageOf, UsageError } from '../../util/errors.js';
import { fieldOf, type Task, taskOf } from './task.js';

const DELIMITERS = [',', ';', '\t', '|'];
/** A title or notes may stand above the headings. */
const HEADINGS_WITHIN = 20;

interface Row {
  readonly record: string[];
  readonly info: Info;
}

/** Tasks from a spreadsheet. The row of headings tells where the table starts and what parts its cells. */
export function tasksOfTable(text: string, origin: string): Task[] {
  const { delimiter, line } = findHeadings(text, origin);
  const [{ record: headings }, ...rows] = readRows(text, delimiter, line, origin);
  return rows.map(({ record, info }) => {
    const place = `${origin}, line ${info.lines},`;
    if (record.slice(headings.length).some(Boolean))
      throw new UsageError(
        `${place} has more cells than there are headings.`,
        `Put a cell that holds ${JSON.stringify(delimiter)} in double quotes.`,
      );
    return taskOf(Object.fromEntries(headings.map((heading, at) => [heading, record[at] ?? ''])), place);
  });
}

function findHeadings(text: string, origin: string): { delimiter: string; line: number } {
  for (const [at, line] of text.split(/\r\n|\r|\n/, HEADINGS_WITHIN).entries()) {
    for (const delimiter of DELIMITERS) {
      const fields = line.split(delimiter).map(fieldOf).filter(Boolean);
      if (!fields.includes('query') || !fields.includes('relevant')) continue;
      const twice = fields.find((field, place) => fields.indexOf(field) < place);
      if (twice) throw new UsageError(`${origin} has two columns for "${twice}". Keep one.`);
      return { delimiter, line: at + 1 };
    }
  }
  throw new UsageError(
    `${origin} is neither JSON nor a table with the headings "query" and "relevant".`,
    'Save a spreadsheet as CSV. docs/eval.md has an example of each.',
  );
}

function readRows(text: string, delimiter: string, firstLine: number, origin: string): [Row, ...Row[]] {
  try {
    const rows: unknown = parse(text.replace(/\r\n?/g, '\n'), {
      delimiter,
      from_line: firstLine,
      info: true,
      trim: true,
      relax_quotes: true,
      relax_column_count: true,
      skip_records_with_empty_values: true,
    });
    return rows as [Row, ...Row[]];
  } catch (error) {
    throw new UsageError(`${origin} is not valid CSV. ${messageOf(error)}.`);
  }
}
