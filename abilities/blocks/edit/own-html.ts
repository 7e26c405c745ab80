import type { Token } from 'parse5';
import { notApplicable } from '../../support/refusal.js';
import { classesOf, elementsIn, type HtmlElement, parseHtml, writeAttributes } from '../html.js';
import { type Block, childrenOf, isBlock, type Part } from '../tree.js';

/** Stands for an inner block while the HTML around it is edited. */
const INNER_BLOCK = '<!--\ufdd3-->';

/** Finds an element in a block's HTML. */
export type Selector = (elements: readonly HtmlElement[]) => HtmlElement | undefined;

export const outermost: Selector = (elements) => elements[0];
export const byTag =
  (pattern: RegExp): Selector =>
  (elements) =>
    elements.find(({ tagName }) => pattern.test(tagName));
export const byClass =
  (name: string): Selector =>
  (elements) =>
    elements.find((element) => classesOf(element).includes(name));

interface Located {
  readonly element: HtmlElement;
  readonly startTag: Token.Location;
  /** The start tag again, where there is no end tag. */
  readonly endTag: Token.Location;
  readonly attrs: Record<string, Token.Location> | undefined;
}

/** Edits a block's own HTML in place. The bytes around each edit stay. */
export class OwnHtml {
  readonly #block: Block;

  constructor(block: Block) {
    this.#block = block;
  }

  get source(): string {
    return this.#block.parts.map((part) => (isBlock(part) ? INNER_BLOCK : part)).join('');
  }

  find(selector: Selector): HtmlElement | undefined {
    return selector(elementsIn(parseHtml(this.source)));
  }

  /** The element, with where its tags start and end. */
  locate(selector: Selector): Located {
    const element = this.find(selector);
    const { startTag, endTag = startTag, attrs } = element?.sourceCodeLocation ?? {};
    if (!element || !startTag || !endTag) {
      throw notApplicable(`This ${this.#block.name} lacks the usual HTML`, 'Replace the block.');
    }
    return { element, startTag, endTag, attrs };
  }

  splice(start: number, end: number, text: string): void {
    const { source } = this;
    const children = childrenOf(this.#block);
    this.#block.parts = (source.slice(0, start) + text + source.slice(end))
      .split(INNER_BLOCK)
      .flatMap((html, index): Part[] => [html, ...children.slice(index, index + 1)]);
  }

  /** Undefined removes it. */
  setAttribute(selector: Selector, name: string, value: string | undefined): void {
    const { element, startTag, attrs } = this.locate(selector);
    const present = attrs?.[name];
    const text = writeAttributes({ [name]: value });
    const afterName = startTag.startOffset + 1 + element.tagName.length;
    if (!present) this.splice(afterName, afterName, text);
    else this.splice(this.source.slice(0, present.startOffset).trimEnd().length, present.endOffset, text);
  }

  swapClasses(selector: Selector, isOld: (name: string) => boolean, added: readonly string[]): void {
    const kept = classesOf(this.locate(selector).element).filter((name) => !isOld(name));
    this.setAttribute(selector, 'class', [...new Set([...kept, ...added])].join(' ') || undefined);
  }

  rename(selector: Selector, tagName: string): void {
    const { element, startTag, endTag } = this.locate(selector);
    if (endTag !== startTag) this.splice(endTag.startOffset, endTag.endOffset, `</${tagName}>`);
    this.splice(startTag.startOffset + 1, startTag.startOffset + 1 + element.tagName.length, tagName);
  }

  /** Replaces what the element holds, up to its first inner block. */
  setContent(selector: Selector, html: string): void {
    const { startTag, endTag } = this.locate(selector);
    const inner = this.source.indexOf(INNER_BLOCK, startTag.endOffset);
    const end = endTag === startTag ? this.source.length : endTag.startOffset;
    this.splice(startTag.endOffset, inner < 0 ? end : Math.min(inner, end), html);
  }
}
