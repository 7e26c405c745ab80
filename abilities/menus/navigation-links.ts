import { createHash } from 'node:crypto';
import { AdapterError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import { BlockTree } from '../blocks/edit/block-tree.js';
import {
  attributesOf,
  type Block,
  childrenOf,
  createBlock,
  parseBlocks,
  serialize,
  serializeAll,
  spaced,
  walk,
  writeDelimiters,
} from '../blocks/tree.js';
import type { Place } from '../documents/operations.js';
import { placeLink } from './order.js';

const LINK = /^core\/(navigation-(link|submenu)|home-link)$/;

export interface NavigationLink {
  /** A hash of its text and address, so that it stays the same when the link moves. */
  readonly key: string;
  readonly block: Block;
  readonly parent: Block | undefined;
  readonly attributes: JsonObject;
}

/** A published page, as a Page List block shows it. */
export interface ListedPage {
  readonly id: number;
  readonly parent: number;
  readonly title: string;
  readonly link: string;
}

/** The links of a block theme's menu. A Page List counts as its pages, and stays one unless those links change. */
export class NavigationLinks {
  readonly #tree: BlockTree;
  readonly #pageLists: { block: Block; links: Block[]; markup: string }[] = [];

  constructor(content: string, pages: readonly ListedPage[]) {
    const root = { ...parseBlocks(content), name: 'wp_navigation' };
    this.#tree = new BlockTree(root);
    const linksUnder = (parent: unknown): Block[] =>
      pages
        .filter((page) => page.parent === parent)
        .map(({ id, title, link }) => {
          const inner = linksUnder(id);
          const attributes = { label: title, type: 'page', id, url: link, kind: 'post-type' };
          return createBlock(
            inner.length > 0 ? 'navigation-submenu' : 'navigation-link',
            attributes,
            spaced(inner),
          );
        });
    for (const { block } of walk(root).filter((visit) => visit.block.name === 'core/page-list')) {
      const links = linksUnder(attributesOf(block)?.parentPageID ?? 0);
      if (links.length > 0)
        this.#pageLists.push({
          block,
          links: this.#tree.replace([block], links),
          markup: serializeAll(links),
        });
    }
  }

  /** Each followed by those under it. */
  list(): NavigationLink[] {
    const seen = new Map<string, number>();
    return walk(this.#tree.root)
      .filter(({ block }) => LINK.test(block.name))
      .map(({ block, ancestors }) => {
        const attributes = attributesOf(block) ?? {};
        const hash = createHash('sha256')
          .update(`${attributes.label} ${attributes.url}`)
          .digest('hex')
          .slice(0, 6);
        const twins = seen.get(hash) ?? 0;
        seen.set(hash, twins + 1);
        const parent = ancestors.findLast(({ name }) => LINK.test(name));
        return { key: twins > 0 ? `${hash}-${twins + 1}` : hash, block, parent, attributes };
      });
  }

  find(key: string): NavigationLink {
    const link = this.list().find((each) => each.key === key);
    if (link) return link;
    throw new AdapterError('stale_ref', 'The menu has no link with that id: it has changed or gone.', {
      hint: 'wp/list-menus with the menu gives the ids.',
    });
  }

  /** The link that a Page List has for a page. */
  listedPage(id: unknown): NavigationLink | undefined {
    const listed = this.#pageLists.flatMap(({ links }) =>
      links.flatMap((link) => [link, ...walk(link).map(({ block }) => block)]),
    );
    return this.list().find(({ block, attributes }) => attributes.id === id && listed.includes(block));
  }

  /** Adds or moves a link, as near to `position` in `list()` as its parent allows. Without one, it goes last. */
  place(block: Block, parent: Block | undefined, position: number | undefined): void {
    const links = this.list();
    const numberOf = (wanted: Block | undefined) => links.findIndex((each) => each.block === wanted) + 1;
    const own = { id: numberOf(block) || -1, parent: numberOf(parent) };
    const numbered = links.map((each) => ({ id: numberOf(each.block), parent: numberOf(each.parent) }));
    const siblings = placeLink(numbered, own, position).filter((each) => each.parent === own.parent);
    const [previous, next] = [-1, 1].map(
      (step) => links[(siblings[siblings.indexOf(own) + step]?.id ?? 0) - 1]?.block,
    );
    const place: Place<Block> = next
      ? { before: next }
      : previous
        ? { after: previous }
        : { into: parent ?? this.#tree.root, at: 'end' };
    if (own.id > 0) this.#tree.move([block], place);
    else this.#tree.insert([block], place);
  }

  /** The links under it move up a level. */
  remove(block: Block): void {
    const inner = childrenOf(block);
    if (inner.length > 0) this.#tree.replace([block], inner);
    else this.#tree.remove([block]);
  }

  /** Ends the editing. `isDetached` says that a Page List has become separate links. */
  finish(): { content: string; isDetached: boolean } {
    const { root } = this.#tree;
    this.#tree.finish();
    for (const { block, attributes } of this.list()) {
      if (block.name !== 'core/navigation-submenu' || childrenOf(block).length > 0) continue;
      Object.assign(block, { name: 'core/navigation-link', parts: [] });
      writeDelimiters(block, attributes);
    }
    const intact = this.#pageLists.filter(({ links, markup }) =>
      [root, ...walk(root).map(({ block }) => block)].some((parent) => {
        const siblings = childrenOf(parent);
        const start = siblings.indexOf(links[0] as Block);
        return start >= 0 && serializeAll(siblings.slice(start, start + links.length)) === markup;
      }),
    );
    for (const { block, links } of intact) this.#tree.replace(links, [block]);
    return { content: serialize(root), isDetached: intact.length < this.#pageLists.length };
  }
}
