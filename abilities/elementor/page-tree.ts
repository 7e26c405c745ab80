import { asObject, type JsonObject } from '../../src/util/json.js';
import { anchorOf, type Place } from '../documents/operations.js';
import { notApplicable } from '../support/refusal.js';
import { type Element, elementsIn, isAtomic, nameOf, type Part, pairedRepeater, typeOf } from './elements.js';
import { type Layout, row } from './from-blocks.js';

/** The elements that hold any widgets, in any order. */
const HOLDERS = /^(container|column|e-(flexbox|div-block|grid|tab|tab-content|form))$/;

/** A part while it is out of the page. The item of a nested widget brings its container. */
export interface Loose extends Part {
  readonly container?: Element | undefined;
}

/** Adds and removes elements and items, and keeps to Elementor's rules for what may stand where. */
export class PageTree {
  readonly root: Part;
  readonly #page: Element[];

  constructor(page: Element[]) {
    this.#page = page;
    this.root = { element: { id: '', elType: 'page', elements: page } };
  }

  holds(part: Part): boolean {
    return elementsIn(this.#page).includes(part.element) && this.#indexOf(part) >= 0;
  }

  /** The parts from `first` to `last`, which must be siblings. */
  range(first: Part, last: Part): Loose[] {
    const { element, item } = first;
    const siblings = this.#siblingsOf(first);
    const [start, end] = [this.#indexOf(first), siblings.indexOf(last.item?.settings ?? last.element)];
    if (end < start) throw notApplicable('through must name a later block with the same parent');
    if (!item) this.#requireFree(this.#parentOf(element));
    return siblings.slice(start, end + 1).map((each, offset) => {
      if (!item) return { element: each as Element };
      const container =
        pairedRepeater(element) === item.list ? element.elements?.[start + offset] : undefined;
      return { element, item: { ...item, settings: each }, container };
    });
  }

  layoutAt(place: Place<Part>): Layout {
    const parent = 'into' in place ? place.into.element : this.#parentOf(anchorOf(place).element);
    const model = parent === this.root.element ? this.#page.at(-1) : parent;
    // Only sections work on every site: containers can be switched off.
    if (!model || /^(section|column)$/.test(model.elType)) return 'sections';
    return isAtomic(model) ? 'atomic' : 'containers';
  }

  /** Gives the parts as they now stand in the page. */
  put(parts: readonly Loose[], place: Place<Part>): Part[] {
    if (parts[0]?.item) return this.#putItems(parts, place);
    const anchor = anchorOf(place);
    if (anchor.item && 'into' in place) return this.put(parts, { ...place, into: this.#containerOf(anchor) });
    if (anchor.item) throw notApplicable(`Only another item can stand beside this ${nameOf(anchor)}`);
    const elements = parts.map(({ element }) => element);
    const parent = 'into' in place ? anchor.element : this.#parentOf(anchor.element);
    const [column, second] = parent.elements ?? [];
    if (
      'into' in place &&
      parent.elType === 'section' &&
      column &&
      !second &&
      elements[0]?.elType !== 'column'
    )
      return this.put(parts, { ...place, into: { element: column } });
    const fitted = parent === this.root.element ? this.#forTop(elements, this.layoutAt(place)) : elements;
    for (const element of fitted) this.#fit(element, parent);
    parent.elements ??= [];
    parent.elements.splice(this.#position(place, parent.elements), 0, ...fitted);
    return fitted.map((element) => ({ element }));
  }

  remove(parts: readonly Loose[]): void {
    for (const part of parts) {
      const { element, container } = part;
      this.#siblingsOf(part).splice(this.#indexOf(part), 1);
      if (container) element.elements?.splice(element.elements.indexOf(container), 1);
    }
  }

  /** Runs an edit. A section that gains or loses a column shares its width evenly, and goes with its last column. */
  async keepingColumns<Result>(edit: () => Promise<Result>): Promise<Result> {
    const sections = elementsIn(this.#page).filter(({ elType }) => elType === 'section');
    const counts = sections.map(({ elements }) => elements?.length);
    const result = await edit();
    for (const [index, section] of sections.entries()) {
      const columns = section.elements ?? [];
      if (section.elements?.length === counts[index] || !this.holds({ element: section })) continue;
      if (columns.length === 0) this.remove([{ element: section }]);
      section.settings = { ...asObject(section.settings), structure: `${columns.length}0` };
      for (const column of columns)
        column.settings = {
          ...asObject(column.settings),
          _column_size: Math.floor(100 / columns.length),
          _inline_size: null,
        };
    }
    return result;
  }

  #putItems(parts: readonly Loose[], place: Place<Part>): Part[] {
    const [{ element: from, item }, { element, item: beside }] = [parts[0] as Loose, anchorOf(place)];
    const list = String(item?.list);
    if (typeOf(element) !== typeOf(from) || ('into' in place ? beside : beside?.list !== list))
      throw notApplicable(`This item can stand only among the items of a ${typeOf(from)}`);
    const settings = asObject(element.settings);
    element.settings = settings;
    settings[list] ??= [];
    const items = settings[list] as JsonObject[];
    const at = this.#position(place, items);
    items.splice(at, 0, ...parts.map((part) => asObject(part.item?.settings)));
    element.elements?.splice(at, 0, ...parts.flatMap(({ container }) => container ?? []));
    return parts.map((part) => ({ element, item: { list, settings: asObject(part.item?.settings) } }));
  }

  #position(place: Place<Part>, siblings: readonly unknown[]): number {
    if ('into' in place) return place.at === 'start' ? 0 : siblings.length;
    return this.#indexOf(anchorOf(place)) + ('after' in place ? 1 : 0);
  }

  /** A widget cannot stand at the top of a page, so each run of widgets gets a section or a container. */
  #forTop(elements: readonly Element[], layout: Layout): Element[] {
    const runs: (Element | Element[])[] = [];
    for (const element of elements) {
      const last = runs.at(-1);
      if (element.elType !== 'widget') runs.push(element);
      else if (Array.isArray(last)) last.push(element);
      else runs.push([element]);
    }
    return runs.map((run) => (Array.isArray(run) ? row([run], layout) : run));
  }

  #fit(element: Element, parent: Element): void {
    const isTop = parent === this.root.element;
    if ((element.elType === 'column') !== (parent.elType === 'section'))
      throw notApplicable(
        'A section holds columns and nothing else, and a column stands only in a section',
        'Give a place inside one of its columns, or beside the section.',
      );
    this.#requireFree(parent);
    const fitsColumn = element.elType === 'widget' || (element.elType === 'section' && !parent.isInner);
    if (!isTop && (parent.elType === 'column' ? !fitsColumn : element.elType === 'section'))
      throw notApplicable(
        `A ${element.elType} cannot stand inside this ${parent.elType}`,
        'Give a place at the top of the page.',
      );
    if (element.elType === 'widget') return;
    const isInner = element.elType === 'column' ? Boolean(parent.isInner) : !isTop;
    for (const each of [element, ...(element.elType === 'section' ? (element.elements ?? []) : [])])
      if (Boolean(each.isInner) !== isInner) each.isInner = isInner;
  }

  #requireFree(parent: Element): void {
    if (parent === this.root.element || parent.elType === 'section' || HOLDERS.test(parent.elType)) return;
    throw notApplicable(
      `No element can be added to this ${typeOf(parent)}, or taken from it`,
      'Give a place in a container or beside a widget. To add an item to a widget, copy one of its items.',
    );
  }

  #containerOf(item: Part): Part {
    const container = this.range(item, item)[0]?.container;
    if (!container) throw notApplicable(`This ${nameOf(item)} holds no widgets`, 'Set its text.');
    return { element: container };
  }

  #siblingsOf({ element, item }: Part): JsonObject[] {
    const siblings = item ? asObject(element.settings)[item.list] : this.#parentOf(element).elements;
    return Array.isArray(siblings) ? siblings : [];
  }

  #indexOf(part: Part): number {
    return this.#siblingsOf(part).indexOf(part.item?.settings ?? part.element);
  }

  #parentOf(element: Element): Element {
    return elementsIn(this.#page).find(({ elements }) => elements?.includes(element)) ?? this.root.element;
  }
}
