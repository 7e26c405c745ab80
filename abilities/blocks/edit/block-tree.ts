import { anchorOf, type Place } from '../../documents/operations.js';
import { notApplicable } from '../../support/refusal.js';
import { classicBlock } from '../document.js';
import { isBlockLevel, parseHtml } from '../html.js';
import { type Block, blocksIn, CLASSIC, childrenOf, isBlock, ownHtml, type Part, spaced } from '../tree.js';
import { fitInto, openSlot } from './nesting.js';

const GAP = '\n\n';
const isGap = (part: Part | undefined): boolean => typeof part === 'string' && part.trim() === '';
const needsEmptyLine = (part: Part | undefined): boolean =>
  isBlock(part) && part.name === CLASSIC && !parseHtml(ownHtml(part)).some(isBlockLevel);

/** Adds, moves and removes blocks. No other block's text is touched. */
export class BlockTree {
  readonly root: Block;
  /** For a container that was emptied, a block without text that keeps the place of its inner blocks. */
  readonly #emptied = new Map<Block, Block>();
  /** The last block that was put after a block, or at a container's start, so that the next follows it. */
  readonly #followers = { after: new Map<Block, Block>(), start: new Map<Block, Block>() };

  constructor(root: Block) {
    this.root = root;
  }

  holds(block: Block): boolean {
    return blocksIn(this.root).includes(block);
  }

  range(first: Block, last: Block): Block[] {
    const siblings = childrenOf(this.#parentOf(first));
    const blocks = siblings.slice(siblings.indexOf(first), siblings.indexOf(last) + 1);
    if (blocks.length === 0) throw notApplicable('through must name a later block with the same parent');
    return blocks;
  }

  /** Gives the blocks as they were put in. */
  insert(blocks: readonly Block[], place: Place<Block>): Block[] {
    if ('before' in place) return this.#put(blocks, place);
    const [followers, key] =
      'after' in place ? [this.#followers.after, place.after] : [this.#followers.start, place.into];
    if ('into' in place && place.at === 'end') return this.#put(blocks, place);
    const follower = followers.get(key);
    const added = this.#put(blocks, follower ? { after: follower } : place);
    followers.set(key, added.at(-1) ?? key);
    return added;
  }

  replace(old: readonly Block[], blocks: readonly Block[]): Block[] {
    const [first, ...others] = old;
    if (!first) return [];
    const parent = this.#parentOf(first);
    const fitted = fitInto(parent, blocks);
    this.remove(others);
    parent.parts.splice(parent.parts.indexOf(first), 1, ...spaced(fitted));
    this.#forget(first);
    if (parent === this.root) this.#keepApart();
    return fitted;
  }

  move(blocks: readonly Block[], place: Place<Block>): void {
    const anchor = anchorOf(place);
    if (blocks.some((block) => block === anchor || blocksIn(block).includes(anchor)))
      throw notApplicable('A block cannot be moved to a place beside or inside itself');
    this.remove(blocks);
    this.insert(blocks, place);
  }

  remove(blocks: readonly Block[]): void {
    for (const block of blocks) {
      const parent = this.#parentOf(block);
      const { parts } = parent;
      const siblings = childrenOf(parent);
      const index = parts.indexOf(block);
      // One of the gaps beside it goes too.
      if (block !== siblings[0] && isGap(parts[index - 1])) parts.splice(index - 1, 2);
      else parts.splice(index, block !== siblings.at(-1) && isGap(parts[index + 1]) ? 2 : 1);
      if (parent === this.root) this.#keepApart();
      else if (siblings.length === 1) {
        const placeholder = classicBlock('');
        parts.splice(index, 0, placeholder);
        this.#emptied.set(parent, placeholder);
      }
      this.#forget(block);
    }
  }

  /** Ends the editing. As in the editor, a list goes with its last item. */
  finish(): void {
    this.remove([...this.#emptied.keys()].filter((block) => block.name === 'core/list' && this.holds(block)));
    for (const [{ parts }, placeholder] of this.#emptied) parts.splice(parts.indexOf(placeholder), 1);
  }

  #put(blocks: readonly Block[], place: Place<Block>): Block[] {
    if ('into' in place) return this.#putInto(blocks, place.into, place.at);
    const anchor = 'before' in place ? place.before : place.after;
    const parent = this.#parentOf(anchor);
    if ('after' in place && anchor.closer === '' && /[^/]-->$/.test(anchor.opener))
      throw notApplicable(`That ${anchor.name} is never closed, so nothing can follow it`);
    const fitted = fitInto(parent, blocks);
    const parts = 'before' in place ? [...fitted, anchor] : [anchor, ...fitted];
    parent.parts.splice(parent.parts.indexOf(anchor), 1, ...spaced(parts));
    if (parent === this.root) this.#keepApart();
    return fitted;
  }

  #putInto(blocks: readonly Block[], parent: Block, at: 'start' | 'end'): Block[] {
    const placeholder = this.#emptied.get(parent);
    if (placeholder) {
      this.#emptied.delete(parent);
      return this.replace([placeholder], blocks);
    }
    const anchor = childrenOf(parent).at(at === 'start' ? 0 : -1);
    if (anchor) return this.#put(blocks, at === 'start' ? { before: anchor } : { after: anchor });
    const index = parent === this.root ? 0 : openSlot(parent);
    const fitted = fitInto(parent, blocks);
    parent.parts.splice(index, 0, ...spaced(fitted));
    return fitted;
  }

  /** Two classic paragraphs would be one without an empty line between them. */
  #keepApart(): void {
    const { parts } = this.root;
    for (let index = parts.length - 1; index > 0; index--) {
      let start = index;
      while (isGap(parts[start - 1])) start--;
      const isClose = isBlock(parts[index]) && !/\n\s*\n/.test(parts.slice(start, index).join(''));
      if (isClose && [parts[start - 1], parts[index]].every(needsEmptyLine))
        parts.splice(start, index - start, GAP);
    }
  }

  #forget(block: Block): void {
    for (const followers of Object.values(this.#followers))
      for (const [key, follower] of followers) if (key === block || follower === block) followers.delete(key);
  }

  #parentOf(block: Block): Block {
    return blocksIn(this.root).find(({ parts }) => parts.includes(block)) ?? this.root;
  }
}
