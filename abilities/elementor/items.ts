import type { JsonObject } from '../../src/util/json.js';
import { classicHtml } from '../blocks/markdown/to-blocks.js';
import { type Block, childrenOf } from '../blocks/tree.js';
import { anchorOf, type Place } from '../documents/operations.js';
import { notApplicable } from '../support/refusal.js';
import { createElement, newId, type Part, repeatersOf, typeOf } from './elements.js';
import { innerHtml, widgetsFor } from './from-blocks.js';
import type { Loose } from './page-tree.js';

/** The widgets whose items have a title and a body: the repeater, and the setting of the title. */
const TITLED = new Map([
  ['accordion', ['tabs', 'tab_title']],
  ['toggle', ['tabs', 'tab_title']],
  ['tabs', ['tabs', 'tab_title']],
  ['nested-accordion', ['items', 'item_title']],
  ['nested-tabs', ['tabs', 'tab_title']],
]);

/** The blocks as items, if the place is among a widget's items. Otherwise undefined. */
export function itemsFor(blocks: readonly Block[], place: Place<Part>): Loose[] | undefined {
  const { element, item } = anchorOf(place);
  if ('into' in place ? item || element.elType !== 'widget' : !item) return undefined;
  const type = typeOf(element);
  const create = (list: string, settings: JsonObject): Loose => ({
    element,
    item: { list, settings: { _id: newId(), ...settings } },
  });

  if (type === 'icon-list') {
    const lines = blocks.flatMap((block) => (block.name === 'core/list' ? childrenOf(block) : block));
    const { selected_icon } = item?.settings ?? repeatersOf(element)[0]?.[1].at(-1) ?? {};
    if (
      lines.every((line) => /^core\/(paragraph|list-item)$/.test(line.name) && childrenOf(line).length === 0)
    )
      return lines.map((line) => create('icon_list', { text: innerHtml(line), selected_icon }));
  }
  const [list, title] = TITLED.get(type) ?? [];
  const headings = blocks.filter(({ name }) => name === 'core/heading');
  if (!list || !title || headings[0] !== blocks[0])
    throw notApplicable(
      `This text cannot become part of a ${type}`,
      list
        ? 'Start each item with a heading.'
        : 'Give a place before or after the widget, or copy one of its items.',
    );
  return headings.map((heading, index) => {
    const next = headings[index + 1];
    const body = blocks.slice(blocks.indexOf(heading) + 1, next && blocks.indexOf(next));
    if (!type.startsWith('nested-'))
      return create(list, { [title]: innerHtml(heading), tab_content: body.map(classicHtml).join('\n') });
    const container = createElement('container', { content_width: 'full' }, widgetsFor(body, 'containers'));
    return { ...create(list, { [title]: innerHtml(heading) }), container: { ...container, isInner: true } };
  });
}
