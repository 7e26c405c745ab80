import { AdapterError } from '../../src/util/errors.js';
import { asObject, type JsonObject } from '../../src/util/json.js';
import { attributeJson, jsonIn } from './attribute-json.js';

/** A comment that opens or closes a block, or is a whole one, by the grammar of WordPress's parser. */
export const DELIMITER =
  /<!--\s+(\/)?wp:((?:[a-z][a-z0-9_-]*\/)?[a-z][a-z0-9_-]*)\s+(?:(\{.*?\})\s+)?(\/)?-->/gs;
/** The name of HTML that stands outside every block. */
export const CLASSIC = 'core/freeform';
const MAX_DEPTH = 100;

/**
 * A block with the exact text of its delimiters. WordPress's parser drops that text, so what it has read
 * cannot be written back byte for byte.
 */
export interface Block {
  name: string;
  /** Empty for classic HTML, and for the document itself. */
  opener: string;
  /** Its own HTML and its inner blocks, in order. */
  parts: Part[];
  closer: string;
}

export type Part = string | Block;

export const isBlock = (part: Part | undefined): part is Block => typeof part === 'object';
export const childrenOf = (block: Block): Block[] => block.parts.filter(isBlock);
export const ownHtml = (block: Block): string => block.parts.filter((part) => !isBlock(part)).join('');
export const hasDelimiter = (text: string): boolean => /<!--\s+\/?wp:/.test(text);

export function serialize(part: Part): string {
  return isBlock(part) ? part.opener + part.parts.map(serialize).join('') + part.closer : part;
}

/** Reads content as WordPress does, faults included. The result is a nameless block that holds the rest. */
export function parseBlocks(content: string): Block {
  return readBlocks(content, false).root;
}

/** The markup of the block that `text` starts with, if it does and the block is closed. */
export function leadingBlock(text: string): string | undefined {
  const { root, isOpen } = readBlocks(text, true);
  return isBlock(root.parts[0]) && !isOpen ? serialize(root.parts[0]) : undefined;
}

function readBlocks(content: string, onlyFirst: boolean): { root: Block; isOpen: boolean } {
  const root: Block = { name: '', opener: '', parts: [], closer: '' };
  const ancestors: Block[] = [];
  let current = root;
  let offset = 0;
  for (const { 0: delimiter, 1: closes, 2: name = '', 4: isVoid, index } of content.matchAll(DELIMITER)) {
    const isCloser = closes && !isVoid;
    // After a closer that closes nothing, WordPress takes all the rest as classic HTML.
    if (isCloser && current === root) break;
    if (index > offset) current.parts.push(content.slice(offset, index));
    offset = index + delimiter.length;
    if (isCloser) {
      current.closer = delimiter;
      current = ancestors.pop() ?? root;
    } else {
      const block: Block = { name: fullName(name), opener: delimiter, parts: [], closer: '' };
      current.parts.push(block);
      if (!isVoid) {
        if (ancestors.push(current) > MAX_DEPTH)
          throw new AdapterError('invalid_markup', `Blocks are nested more than ${MAX_DEPTH} deep.`);
        current = block;
      }
    }
    if (onlyFirst && current === root) break;
  }
  if (offset < content.length) current.parts.push(content.slice(offset));
  return { root, isOpen: current !== root };
}

export const fullName = (name: string): string => (name.includes('/') ? name : `core/${name}`);
export const shortName = (name: string): string => name.replace(/^core\//, '');

export interface Visit {
  readonly block: Block;
  /** From the outermost block down to its parent. The document is not among them. */
  readonly ancestors: readonly Block[];
}

/** Every block inside `parent`, in document order. */
export function walk(parent: Block, ancestors: readonly Block[] = []): Visit[] {
  return childrenOf(parent).flatMap((block) => [{ block, ancestors }, ...walk(block, [...ancestors, block])]);
}

export const blocksIn = (parent: Block): Block[] => walk(parent).map(({ block }) => block);

/** The attributes in its delimiter. Undefined where they are not JSON. */
export function attributesOf({ opener }: Block): JsonObject | undefined {
  try {
    return asObject(JSON.parse(jsonIn(opener)));
  } catch {
    return undefined;
  }
}

/** A block as the editor writes it. Attributes that are undefined are left out. */
export function createBlock(name: string, attributes: JsonObject = {}, parts: readonly Part[] = []): Block {
  const block = {
    name: fullName(name),
    opener: '',
    parts: parts.length ? ['\n', ...parts, '\n'] : [],
    closer: '',
  };
  writeDelimiters(block, attributes);
  return block;
}

export function writeDelimiters(block: Block, attributes: JsonObject): void {
  const name = shortName(block.name);
  const json = attributeJson(attributes, attributesOf(block) && jsonIn(block.opener));
  const isVoid = block.parts.length === 0;
  block.opener = `<!-- wp:${name} ${json === '{}' ? '' : `${json} `}${isVoid ? '/' : ''}-->`;
  block.closer = isVoid ? '' : `<!-- /wp:${name} -->`;
}

/** Blocks with an empty line between them. */
export const spaced = (blocks: readonly Block[]): Part[] =>
  blocks.flatMap((block, index) => (index === 0 ? [block] : ['\n\n', block]));

export const serializeAll = (blocks: readonly Block[]): string => blocks.map(serialize).join('\n\n');
