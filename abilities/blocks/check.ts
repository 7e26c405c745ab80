import { oneLine } from '../../src/util/text.js';
import { subtract } from '../markup/multiset.js';
import { refusal } from '../support/refusal.js';
import { valuesOf } from './attribute-json.js';
import { attributesOf, type Block, blocksIn, DELIMITER, ownHtml, parseBlocks, shortName } from './tree.js';

const MEANT_AS_DELIMITER = /<!--\s*\/?wp:[a-z][\w/-]*/gi;
const FAULTS_NAMED = 3;

/** Refuses block markup that WordPress would misread or change. A fault that `stored` has already is let through. */
export function requireSoundBlocks(markup: string, stored = ''): void {
  const [large] = numbersTooLarge(markup);
  if (large)
    throw refusal(
      'content_would_be_lost',
      `A block has a number in its attributes that WordPress would round on saving: ${oneLine(large, 100)}`,
      'Write the exact number in quotes. The code editor in wp-admin may have rounded it too, so take it from its source.',
    );
  const faults = subtract(blockFaults(markup), blockFaults(stored));
  if (faults.length === 0) return;
  throw refusal(
    'invalid_block_markup',
    `The block markup would be broken: ${faults.slice(0, FAULTS_NAMED).join('; ')}`,
    'Close every block that opens. Between the braces is JSON, where a quote in a text is written \\".',
  );
}

/** PHP cannot hold these. WordPress rounds them as it gives a text and as it saves one, so not even undo would keep them. */
export function numbersTooLarge(markup: string): string[] {
  return blocksIn(parseBlocks(markup)).flatMap((block) =>
    valuesOf(block).flatMap(({ value, start, end }) => {
      const digits = block.opener.slice(start, end).replace(/^-/, '');
      const isLarge =
        typeof value === 'number' && (/^\d+$/.test(digits) ? BigInt(digits) : Math.abs(value)) >= 2n ** 63n;
      return isLarge ? `${digits} in wp:${shortName(block.name)}` : [];
    }),
  );
}

export function blockFaults(markup: string): string[] {
  const root = parseBlocks(markup);
  const blocks = blocksIn(root);
  const html = [root, ...blocks].map(ownHtml).join('');
  const malformed = html.replace(DELIMITER, '').match(MEANT_AS_DELIMITER) ?? [];
  // The reader stops at a closer that closes nothing, so that is the first delimiter left in the HTML.
  const stray = nameIn(html);
  return [
    ...blocks.flatMap(faultsOf),
    ...malformed.map((start) => `the comment ${oneLine(start, 60)} … is not a valid delimiter`),
    ...(stray ? [`wp:${stray} is closed, and was not opened`] : []),
  ];
}

function faultsOf(block: Block): string[] {
  const name = shortName(block.name);
  // WordPress takes any closer for that of the innermost block.
  const closedAs = block.opener.endsWith('/-->') ? name : nameIn(block.closer);
  return [
    // Saving erases attributes that WordPress cannot read.
    attributesOf(block) ? [] : `the attributes of wp:${name} are not JSON`,
    closedAs === name ? [] : `wp:${name} is ${closedAs ? `closed as wp:${closedAs}` : 'never closed'}`,
  ].flat();
}

const nameIn = (markup: string): string => shortName([...markup.matchAll(DELIMITER)][0]?.[2] ?? '');
