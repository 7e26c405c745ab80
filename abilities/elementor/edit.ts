import type { AbilityContext } from '../../src/writes/context.js';
import { classicHtml, markdownToBlocks, markupToBlocks } from '../blocks/markdown/to-blocks.js';
import { type Block, serializeAll } from '../blocks/tree.js';
import type { Operation } from '../documents/format.js';
import { readJson } from '../documents/json-text.js';
import { anchorOf, applyInOrder, hasChanges, type Place, placeOf } from '../documents/operations.js';
import { lookupsOf, requireWorkingAddresses } from '../editor/markdown-input.js';
import { invalid, notApplicable, refusal } from '../support/refusal.js';
import {
  copyElement,
  copyItem,
  type Element,
  elementsIn,
  isElementList,
  nameOf,
  type Part,
  settingsOf,
  type Visit,
  walk,
} from './elements.js';
import { innerHtml, widgetsFor } from './from-blocks.js';
import { itemsFor } from './items.js';
import { type Loose, PageTree } from './page-tree.js';
import { setSettings, unknownSetting } from './set.js';
import { mainTextOf } from './settings.js';

const identityOf = ({ element, item }: Part): object => item?.settings ?? element;

/** Applies the operations to `page`. Gives the parts that were added or changed, as they stand afterwards. */
export async function editPage(
  page: Element[],
  operations: readonly Operation[],
  context: AbilityContext,
): Promise<Visit[]> {
  const edit = new Edit(page, context);
  const touched = await applyInOrder(operations, (operation) =>
    edit.tree.keepingColumns(() => edit.apply(operation)),
  );
  const identities = new Set([...touched].map(identityOf));
  return walk(page).filter((part) => identities.has(identityOf(part)));
}

class Edit {
  readonly tree: PageTree;
  readonly #page: Element[];
  /** The parts before the first operation, against which every ref is read. */
  readonly #parts: readonly Visit[];
  readonly #context: AbilityContext;
  /** The last part that was put after a part, or at a container's start, so that the next follows it. */
  readonly #followers = { after: new Map<object, Part>(), start: new Map<object, Part>() };

  constructor(page: Element[], context: AbilityContext) {
    this.tree = new PageTree(page);
    this.#page = page;
    this.#parts = walk(page);
    this.#context = context;
  }

  async apply(operation: Operation): Promise<Part[]> {
    const { action, ref = '', through = ref } = operation;
    const given = placeOf<Part>(operation, this.tree.root, (each) => this.#find(each));
    if (action === 'insert') {
      const place = given ?? { into: this.tree.root, at: 'end' };
      return this.#put(await this.#newParts(operation, place), place);
    }
    const first = this.#find(ref);
    if (action === 'set') return [await this.#set(first, operation)];
    const last = this.#find(through);
    const parts = this.tree.range(first, last);
    if (action === 'copy') return this.#copy(parts, given ?? { after: last }, operation);
    const place = given ?? { before: first };
    if (action === 'move') this.#requireOutside(parts, anchorOf(place));
    const added = action === 'replace' ? this.tree.put(await this.#newParts(operation, place), place) : [];
    this.tree.remove(parts);
    if (action === 'move') this.#put(parts, place);
    return added;
  }

  #find(ref: string): Part {
    const found = this.#parts.find((each) => each.ref === ref.trim());
    if (!found)
      throw refusal(
        'stale_ref',
        `No element of this page has the ref ${ref}`,
        'wp/get-outline gives the refs. To bring an element from another page, read it there with markup: true, and insert that markup.',
      );
    // An earlier operation may have moved an item to another widget.
    const present = found.item && walk(this.#page).find((each) => identityOf(each) === identityOf(found));
    if (!this.tree.holds(present ?? found)) throw invalid(`An earlier operation removed or replaced ${ref}`);
    return present ?? found;
  }

  #requireOutside(parts: readonly Loose[], anchor: Part): void {
    const inside = elementsIn(
      parts.flatMap(({ element, item, container }) => (item ? (container ?? []) : element)),
    );
    if (parts.some((part) => identityOf(part) === identityOf(anchor)) || inside.includes(anchor.element))
      throw notApplicable('A block cannot be moved to a place beside or inside itself');
  }

  #put(parts: readonly Loose[], place: Place<Part>): Part[] {
    const followers =
      'after' in place
        ? this.#followers.after
        : 'into' in place && place.at === 'start' && this.#followers.start;
    const key = identityOf(anchorOf(place));
    for (const each of Object.values(this.#followers))
      for (const [anchor, follower] of each)
        if (parts.some((part) => [anchor, identityOf(follower)].includes(identityOf(part))))
          each.delete(anchor);
    const follower = followers ? followers.get(key) : undefined;
    const added = this.tree.put(parts, follower && this.tree.holds(follower) ? { after: follower } : place);
    if (followers) followers.set(key, added.at(-1) as Part);
    // Where widgets have been given a container, their own refs are wanted too.
    return parts[0]?.item ? added : [...added, ...parts];
  }

  async #copy(originals: readonly Loose[], place: Place<Part>, operation: Operation): Promise<Part[]> {
    const copies = originals.map(
      ({ element, item, container }): Loose =>
        item
          ? {
              element,
              item: { ...item, settings: copyItem(item.settings) },
              container: container && copyElement(container),
            }
          : { element: copyElement(element) },
    );
    if (hasChanges(operation)) await this.#set(copies[0] as Loose, operation);
    const added = this.#put(copies, place);
    // What is inside a copy is mostly changed next.
    const inside = walk(
      copies.flatMap(({ element, item, container }) => (item ? (container ?? []) : element)),
    );
    return [...added, ...inside.filter((part) => mainTextOf(part))];
  }

  async #newParts({ markdown, markup, pattern }: Operation, place: Place<Part>): Promise<Loose[]> {
    if (pattern !== undefined)
      throw notApplicable(
        'A pattern is made of blocks, and this page of Elementor widgets',
        'Give markdown, or copy a part of the page.',
      );
    if (markup !== undefined && /^\s*(\{|\[\s*\{)/.test(markup)) return this.#givenElements(markup);
    const blocks = await this.#blocks(markdown, markup);
    if (blocks.length === 0) throw invalid('The new text is empty', 'To take a block out, use remove.');
    return (
      itemsFor(blocks, place) ?? widgetsFor(blocks, this.tree.layoutAt(place)).map((element) => ({ element }))
    );
  }

  #givenElements(json: string): Loose[] {
    const elements = [readJson(json)].flat();
    if (
      !isElementList(elements) ||
      elementsIn(elements).some((each) => each.elType === 'widget' && !each.widgetType)
    )
      throw invalid(
        "markup is not the JSON of Elementor's elements",
        'wp/get-outline gives examples, with markup: true.',
      );
    return elements.map((element) => ({ element: copyElement(element, { keepsAnchors: true }) }));
  }

  async #blocks(markdown: string | undefined, markup = ''): Promise<Block[]> {
    const lookups = lookupsOf(this.#context);
    if (markdown === undefined) return markupToBlocks(markup, 'block', lookups);
    const blocks = await markdownToBlocks(markdown, 'block', lookups);
    requireWorkingAddresses(serializeAll(blocks), '');
    return blocks;
  }

  async #set(part: Part, { attributes, markdown }: Operation): Promise<Part> {
    const changes = { ...attributes };
    if (markdown !== undefined) {
      const main = mainTextOf(part);
      if (!main) throw unknownSetting(part, 'text');
      const blocks = await this.#blocks(markdown);
      const [first, second] = blocks;
      const isLine = first && !second && /^core\/(paragraph|heading|shortcode)$/.test(first.name);
      if (main.kind === 'html') changes[main.name] = blocks.map(classicHtml).join('\n');
      else if (isLine)
        changes[main.name] = first.name === 'core/shortcode' ? classicHtml(first) : innerHtml(first);
      else
        throw invalid(
          `For ${main.name}, markdown is one line of text`,
          'Give other settings as attributes, or use replace.',
        );
    }
    const isUsedByOthers = (own: Part, setting: string) =>
      this.#parts.some((other) => nameOf(other) === nameOf(own) && Object.hasOwn(settingsOf(other), setting));
    await setSettings(part, changes, { context: this.#context, isUsedByOthers });
    return part;
  }
}
