import type { JsonObject } from '../../src/util/json.js';
import { excerpt, positionOf } from '../documents/excerpt.js';
import type { OutlineFilter } from '../documents/format.js';
import { writeJson } from '../documents/json-text.js';
import { plainText } from '../support/text.js';
import { type Element, nameOf, settingsOf, typeOf, type Visit, walk } from './elements.js';
import { type Content, contentOf, headingLevel, isText, mainTextOf } from './settings.js';

/** The names of blocks, by which an agent may ask for the widgets that do the same. */
const AS_BLOCK: Readonly<Record<string, string>> = { 'text-editor': 'paragraph', divider: 'separator' };

const SET_REPLACES_ALL = 'set replaces all its paragraphs. markup: true shows them.';

/** The elements of a page and the items of their repeaters, as a flat list in the order of the page. */
export function outline(
  page: readonly Element[],
  { search, name, withMarkup }: OutlineFilter = {},
): JsonObject[] {
  const isFiltered = search !== undefined || name !== undefined;
  const matches = (text: string) => positionOf(search, text) !== undefined;
  const shown = (content: Content): string | number => {
    if (content.isDynamic) return '(dynamic)';
    if (!isText(content)) return content.value || (content.imageId ?? '');
    const text = readable(content.value);
    return excerpt(text, positionOf(search, text));
  };

  return walk(page).flatMap((part) => {
    const all = contentOf(part);
    const main = mainTextOf(part, all);
    const contents = all.filter(({ value, imageId, isDynamic }) => value || imageId || isDynamic);
    if (name && !isNamed(part, name)) return [];
    if (search && !contents.some(({ value, alt = '' }) => [readable(value), value, alt].some(matches)))
      return [];
    const others = contents.filter((each) => each !== main);
    const hasText = main && (main.value || others.length === 0) && part.element.elType === 'widget';
    const { ref, ancestors, element, item } = part;
    const { template_id = element.templateID } = settingsOf(part);
    return {
      ref,
      name: nameOf(part),
      text: (hasText && shown(main)) || undefined,
      text_in: hasText ? main.name : undefined,
      level: typeOf(element).endsWith('heading') ? headingLevel(part) : undefined,
      attributes:
        others.length > 0 ? Object.fromEntries(others.map((each) => [each.name, shown(each)])) : undefined,
      id: Number(template_id) || contents.find(({ imageId }) => imageId)?.imageId,
      depth: isFiltered ? undefined : ancestors.length || undefined,
      parents:
        isFiltered && ancestors.length > 0
          ? ancestors.map((each) => ({ ref: each.ref, name: nameOf(each) }))
          : undefined,
      note: isFiltered && !withMarkup && contents.some(isSeveralParagraphs) ? SET_REPLACES_ALL : undefined,
      markup: withMarkup ? writeJson(item?.settings ?? element) : undefined,
    };
  });
}

const isSeveralParagraphs = ({ value }: Content): boolean =>
  /<\/(p|li|h\d)>\s*<[a-z]|\S\s*\n\s*\n\s*\S/i.test(value);

/** Inline tags do not part words. */
const readable = (html: string): string =>
  plainText(html.replace(/<\/?(a|b|i|em|strong|span|u|mark)\b[^<>]*>/gi, ''));

function isNamed(part: Visit, wanted: string): boolean {
  const type = typeOf(part.element);
  const names = [nameOf(part), type, type.replace(/^e-/, ''), AS_BLOCK[type]];
  return names.includes(wanted.replace(/^(core|elementor)\//, ''));
}
