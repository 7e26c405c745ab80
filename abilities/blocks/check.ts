import { parse } from '@wordpress/block-serialization-default-parser';
import { AdapterError } from '../../src/util/errors.js';
import { oneLine } from '../../src/util/text.js';
import { type Delimiter, delimitersIn } from '../markup/delimiters.js';
import { subtract } from '../markup/multiset.js';

const MEANT_AS_DELIMITER = /<!--\s*\/?wp:[a-z][\w/-]*/gi;
const FAULTS_NAMED = 3;

/** Refuses block markup that WordPress would misread. A fault that `stored` has already is let through. */
export function requireSoundBlocks(markup: string, stored = ''): void {
  requireStorableNumbers(markup);
  const faults = subtract(blockFaults(markup), blockFaults(stored));
  if (faults.length === 0) return;
  throw new AdapterError(
    'invalid_block_markup',
    `The block markup would be broken: ${faults.slice(0, FAULTS_NAMED).join('; ')}. Nothing was changed.`,
    {
      hint: 'Close every block that opens. Between the braces is JSON, where a quote in a text is written \\".',
    },
  );
}

/** A number in a block's attributes that PHP cannot hold exactly. */
export function numberTooLarge(markup: string): { name: string; number: string } | undefined {
  const numbers = delimitersIn(markup).flatMap(({ name, json = '' }) =>
    (json.replace(/"(?:[^"\\]|\\.)*"/g, '').match(/[\d.]+(?:e[+-]?\d+)?/gi) ?? []).map((number) => ({
      name,
      number,
    })),
  );
  return numbers.find(({ number }) => (/^\d+$/.test(number) ? BigInt(number) : Number(number)) >= 2n ** 63n);
}

/** WordPress rounds such a number both when it gives the text and when it saves it, so not even undo could bring it back. */
function requireStorableNumbers(markup: string): void {
  const found = numberTooLarge(markup);
  if (!found) return;
  throw new AdapterError(
    'content_would_be_lost',
    `The block ${found.name} has a number in its attributes that WordPress would round on saving: ${oneLine(found.number, 40)}. Nothing was changed.`,
    {
      hint: 'Write the exact number in quotes. The code editor in wp-admin may have rounded it too, so take it from its source.',
    },
  );
}

export function blockFaults(markup: string): string[] {
  const delimiters = delimitersIn(markup);
  const starts = new Set(delimiters.map(({ index }) => index));
  const malformed = [...markup.matchAll(MEANT_AS_DELIMITER)].filter(({ index }) => !starts.has(index));
  return [
    ...delimiters.filter(hasBadAttributes).map(({ name }) => `the attributes of wp:${name} are not JSON`),
    ...malformed.map(([start]) => `the comment ${oneLine(start, 60)} … is not a valid delimiter`),
    ...imbalance(delimiters),
  ];
}

/** The parser gives null for attributes that it cannot read, and saving then erases them all. */
function hasBadAttributes({ kind, text }: Delimiter): boolean {
  return kind !== 'closer' && parse(text)[0]?.attrs === null;
}

/** The parser closes whatever is open without a word, so it cannot be asked this. */
function imbalance(delimiters: readonly Delimiter[]): string[] {
  const open: string[] = [];
  const faults: string[] = [];
  const unclosed = (names: string[]) => names.map((name) => `wp:${name} is never closed`);
  for (const { kind, name } of delimiters) {
    if (kind === 'opener') open.push(name);
    if (kind !== 'closer') continue;
    const at = open.lastIndexOf(name);
    faults.push(
      ...(at < 0 ? [`wp:${name} is closed, and was not opened`] : unclosed(open.splice(at).slice(1))),
    );
  }
  return [...faults, ...unclosed(open)];
}
