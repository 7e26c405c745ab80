import type { PartRules } from '../../src/packs/sections/documents.js';
import { invalid, notApplicable } from '../support/refusal.js';
import { plainText } from '../support/text.js';
import type { Collection, Slot } from './collection.js';
import { htmlOf, positionalRef } from './text.js';

interface Row {
  readonly cells: unknown[];
  /** Its entry in the list that the pack calls `flags`, such as whether it is visible. */
  readonly flag: unknown;
}

/** A, B … Z, AA, as in a spreadsheet. */
const letterOf = (column: number): string =>
  (column >= 26 ? letterOf(Math.floor(column / 26) - 1) : '') + String.fromCharCode(65 + (column % 26));

/** Splits a line of a Markdown table, whose outer bars are optional. */
const cellsIn = (line: string): string[] =>
  line
    .trim()
    .replace(/^\||(?<!\\)\|$/g, '')
    .split(/(?<!\\)\|/)
    .map((cell) => htmlOf(cell.replaceAll('\\|', '|').trim()));

/** The rows of a table. A cell is named by the heading of its column, or by its letter. */
export function rows(rules: PartRules, { owner, key }: Slot, flags: Slot | undefined): Collection<Row> {
  const stored = Object.values(owner[key] ?? []).map((row): unknown[] => (Array.isArray(row) ? row : [row]));
  const storedFlags = Object.values(flags?.owner[flags.key] ?? []);
  const first = stored.map((cells, index): Row => ({ cells, flag: storedFlags[index] ?? 1 }));
  const items = [...first];
  const headings = (stored[0] ?? []).map(plainText);
  const names = headings.map((text, column) =>
    text &&
    text.length <= 40 &&
    headings.indexOf(text) === headings.lastIndexOf(text) &&
    !/^[A-Z]{1,2}$/.test(text)
      ? text
      : letterOf(column),
  );
  const fitted = (cells: readonly string[]) => {
    if (cells.length === names.length) return [...cells];
    throw invalid(
      `A row has ${names.length} cells, and this has ${cells.length}`,
      `Give them as ${names.join(' | ')}, or set single cells as attributes.`,
    );
  };
  return {
    rules,
    items,
    refOf: (row) => positionalRef(rules.name, items.indexOf(row), row.cells),
    describe: ({ cells }) => ({
      text: '',
      attributes: Object.fromEntries(names.map((name, column) => [name, cells[column]])),
    }),
    set({ cells }, attributes, markdown) {
      if (markdown !== undefined) Object.assign(cells, fitted(cellsIn(markdown)));
      for (const [name, value] of Object.entries(attributes)) {
        const byHeading = names.findIndex((each) => each.toLowerCase() === name.toLowerCase());
        const column = byHeading >= 0 ? byHeading : names.findIndex((_, at) => letterOf(at) === name);
        if (column < 0) throw notApplicable(`The table has no column ${name}`, `It has ${names.join(', ')}.`);
        if (typeof value === 'object' && value !== null) throw invalid(`${name} is a text`);
        cells[column] = String(value ?? '');
      }
    },
    create(markdown) {
      const lines = markdown.split('\n').filter((line) => line.trim() !== '');
      // A whole Markdown table repeats the headings, above a line of dashes.
      const body = lines.slice(lines.findIndex((line) => /^[\s|:]*-{3}[\s|:-]*$/.test(line)) + 1);
      return body.map((line) => ({ cells: fitted(cellsIn(line)), flag: 1 }));
    },
    copy: ({ cells, flag }) => ({ cells: [...cells], flag }),
    store() {
      if (items.length === 0) throw notApplicable('A table needs at least one row');
      const hasMoved = first.some((row, index) => items[index] !== row);
      if (hasMoved && items.some(({ cells }) => cells.some((cell) => /^=.*[A-Z]\d/s.test(String(cell)))))
        throw notApplicable(
          "The table's formulas name rows by their numbers, which this would change",
          'Set cells, or add rows at the end.',
        );
      owner[key] = items.map(({ cells }) => cells);
      if (flags && (hasMoved || items.length !== first.length))
        flags.owner[flags.key] = items.map(({ flag }) => flag);
    },
  };
}
