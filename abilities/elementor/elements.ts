import { randomBytes } from 'node:crypto';
import { asObject, isObject, type JsonObject } from '../../src/util/json.js';
import { copyJson, readJson, writeJson } from '../documents/json-text.js';

/** A widget, or a container, section or column, as Elementor stores it. Members that we do not know stay. */
export interface Element extends JsonObject {
  id: string;
  elType: string;
  widgetType?: string;
  isInner?: boolean;
  /** PHP writes empty settings as `[]`. */
  settings?: unknown;
  elements?: Element[];
}

/** An element, or one item of a widget's repeater, such as a question of an accordion. */
export interface Part {
  readonly element: Element;
  /** The item, and the name of the setting that lists it. */
  readonly item?: { readonly list: string; readonly settings: JsonObject };
}

export interface Visit extends Part {
  readonly ref: string;
  readonly ancestors: readonly Visit[];
}

/** The settings that give an element its `id` in the page's HTML, which must stay unique. */
const HTML_IDS = ['_element_id', '_cssid', 'button_css_id', 'element_css_id', 'element_id'];

export const newId = (): string => randomBytes(4).toString('hex').slice(1);
export const typeOf = ({ widgetType, elType }: Element): string => widgetType ?? elType;
export const nameOf = ({ element, item }: Part): string => `${typeOf(element)}${item ? ' item' : ''}`;
export const settingsOf = ({ element, item }: Part): JsonObject =>
  item?.settings ?? asObject(element.settings);
/** The widgets of version 4 wrap each setting as `{$$type, value}`. */
export const isAtomic = (element: Element): boolean => typeOf(element).startsWith('e-');

export const isElementList = (value: unknown): value is Element[] =>
  Array.isArray(value) &&
  value.every(
    (each) => isObject(each) && typeof each.elType === 'string' && isElementList(each.elements ?? []),
  );

export function createElement(elType: string, settings: JsonObject, elements: Element[] = []): Element {
  return { id: newId(), elType, settings, elements, isInner: false };
}

export function createWidget(widgetType: string, settings: JsonObject): Element {
  return { id: newId(), elType: 'widget', settings, elements: [], widgetType };
}

export const elementsIn = (elements: readonly Element[] = []): Element[] =>
  elements.flatMap((element) => [element, ...elementsIn(element.elements)]);

/** The settings of a widget that are lists of items, such as an accordion's questions or a gallery's images. */
export function repeatersOf(element: Element): [list: string, items: JsonObject[]][] {
  return Object.entries(asObject(element.settings)).filter(
    (entry): entry is [string, JsonObject[]] =>
      Array.isArray(entry[1]) && entry[1].length > 0 && entry[1].every(isObject),
  );
}

/** A nested accordion or set of tabs has one container for each item of this repeater, in the same order. */
export function pairedRepeater(element: Element): string | undefined {
  if (element.elType !== 'widget') return undefined;
  return repeatersOf(element).find(([, items]) => items.length === element.elements?.length)?.[0];
}

/** Every part in the order of the page. A ref is Elementor's own id, which no other edit changes. */
export function walk(page: readonly Element[]): Visit[] {
  const seen = new Map<string, number>();
  // Imported and hand-made pages can have the same id twice.
  const unique = (id: string) => {
    seen.set(id, (seen.get(id) ?? 0) + 1);
    return seen.get(id) === 1 ? id : `${id}-${seen.get(id)}`;
  };
  const visit = (element: Element, ancestors: readonly Visit[]): Visit[] => {
    const own: Visit = { element, ref: unique(String(element.id)), ancestors };
    const [inside, paired] = [[...ancestors, own], pairedRepeater(element)];
    const items = repeatersOf(element).flatMap(([list, all]) =>
      all.flatMap((settings, index) => {
        const ref = unique(`${own.ref}.${settings._id || settings.id || index}`);
        const item: Visit = { element, item: { list, settings }, ref, ancestors: inside };
        const content = list === paired ? element.elements?.[index] : undefined;
        return [item, ...(content ? visit(content, [...inside, item]) : [])];
      }),
    );
    return [
      own,
      ...items,
      ...(paired ? [] : (element.elements ?? []).flatMap((each) => visit(each, inside))),
    ];
  };
  return page.flatMap((element) => visit(element, []));
}

/** A copy with ids of its own. The styles of a version 4 element are classes that are named after its id. */
export function copyElement(original: Element, { keepsAnchors = false } = {}): Element {
  let json = writeJson(original);
  const ids = elementsIn([original]).map((element) => {
    const id = newId();
    for (const style of Object.keys(asObject(element.styles)))
      json = json.replaceAll(JSON.stringify(style), `"e-${id}-${newId()}"`);
    return id;
  });
  const copy = readJson(json) as Element;
  for (const [index, element] of elementsIn([copy]).entries()) {
    element.id = String(ids[index]);
    if (keepsAnchors) continue;
    for (const settings of [
      asObject(element.settings),
      ...repeatersOf(element).flatMap(([, items]) => items),
    ])
      dropHtmlIds(settings);
  }
  return copy;
}

export function copyItem(original: JsonObject): JsonObject {
  const copy = copyJson(original);
  if ('_id' in copy) copy._id = newId();
  dropHtmlIds(copy);
  return copy;
}

function dropHtmlIds(settings: JsonObject): void {
  for (const key of HTML_IDS) if (settings[key]) delete settings[key];
}
