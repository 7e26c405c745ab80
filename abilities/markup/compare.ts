import type { DefaultTreeAdapterMap } from 'parse5';
import { oneLine } from '../../src/util/text.js';
import type { Difference, Verdict } from '../../src/writes/record-type.js';
import { valuesOf } from '../blocks/attribute-json.js';
import { blocksIn, DELIMITER, parseBlocks, shortName } from '../blocks/tree.js';
import { subtract } from './multiset.js';

type Node = DefaultTreeAdapterMap['node'];
type Parse = (html: string) => Node;

const PARTS_NAMED = 6;

/** What a piece of markup is made of, however it is spelt. */
interface Inventory {
  /** Elements, attributes, style properties, blocks and their attributes, by name. */
  readonly parts: string[];
  readonly values: string[];
  readonly words: string[];
}

/** Tells markup that WordPress has only respelt from markup that has lost something. */
export async function judgeMarkup({ field, planned, stored }: Difference): Promise<Verdict> {
  const { parseFragment } = await import('parse5');
  const [wanted, got] = [planned, stored].map((html) => {
    const inventory: Inventory = { parts: [], values: [], words: [] };
    addHtml(String(html ?? ''), inventory, parseFragment);
    return inventory;
  }) as [Inventory, Inventory];

  const lostWords = subtract(wanted.words, got.words);
  const newWords = subtract(got.words, wanted.words);
  const lost = [
    ...subtract(wanted.parts, got.parts),
    ...(lostWords.length > newWords.length ? phrase(lostWords) : []),
  ];
  if (lost.length > 0) return { is: 'loss', text: `WordPress removed ${nameParts(lost)} from the ${field}.` };
  const added = [
    ...subtract(got.parts, wanted.parts),
    ...subtract(got.values, wanted.values),
    ...phrase(newWords),
  ];
  // WordPress adds to a link's rel.
  const isKept = (value: string) => got.values.some((each) => each.startsWith(`${value.slice(0, -1)} `));
  const replaced = [
    ...subtract(wanted.values, got.values).filter((value) => !isKept(value)),
    ...phrase(lostWords),
  ];
  const text = `WordPress put ${nameParts(added)} in the ${field}`;
  if (replaced.length > 0) return { is: 'loss', text: `${text}, in place of ${nameParts(replaced)}.` };
  return added.length > 0 ? { is: 'harmless', text: `${text}.` } : { is: 'same' };
}

export function nameParts(parts: readonly string[]): string {
  const distinct = [...new Set(parts)];
  const more = distinct.length - PARTS_NAMED;
  const named = distinct.slice(0, PARTS_NAMED).map((part) => oneLine(part, 100));
  return `${named.join(', ')}${more > 0 ? ` and ${more} more` : ''}`;
}

function phrase(words: readonly string[]): string[] {
  return words.length > 0 ? [`"${words.slice(0, 12).join(' ')}"`] : [];
}

function addHtml(html: string, inventory: Inventory, parse: Parse): void {
  for (const block of blocksIn(parseBlocks(html))) {
    inventory.parts.push(`the block ${shortName(block.name)}`);
    for (const { path, value } of valuesOf(block)) {
      inventory.parts.push(`the block attribute ${shortName(block.name)}.${path.join('.')}`);
      if (/[<&]/.test(String(value))) addHtml(String(value), inventory, parse);
      else inventory.words.push(...wordsOf(String(value)));
    }
  }
  const pending = [parse(html.replace(DELIMITER, ''))];
  for (let node = pending.pop(); node; node = pending.pop()) {
    if ('value' in node) inventory.words.push(...wordsOf(node.value));
    if ('tagName' in node) addElement(node, inventory);
    const children =
      'content' in node ? node.content.childNodes : 'childNodes' in node ? node.childNodes : [];
    for (const child of children.toReversed()) pending.push(child);
  }
}

function addElement(
  { tagName, attrs }: DefaultTreeAdapterMap['element'],
  { parts, values }: Inventory,
): void {
  parts.push(`<${tagName}>`);
  for (const { name, value } of attrs) {
    const members = name === 'style' ? declarationsOf(value) : [[name, value.trim()]];
    for (const [key, member] of members) {
      parts.push(`${key} of <${tagName}>`);
      values.push(`${key}="${member}"`);
    }
  }
}

/** A style attribute's properties with their values. WordPress splits them this simply too. */
export function declarationsOf(style: string): [property: string, value: string][] {
  return style.split(';').flatMap((item) => {
    const [property = '', ...value] = item.replace(/[\n\r\t]/g, '').split(':');
    return value.length > 0 ? [[property.trim(), value.join(':').trim()]] : [];
  });
}

const wordsOf = (text: string): string[] => text.split(/\s+/).filter(Boolean);
