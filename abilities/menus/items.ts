import { AdapterError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { createStep, deleteStep, type PlannedStep, updateStep } from '../../src/writes/plan.js';
import { findLinksUnder, itemsOf, MENU_ITEMS, MENUS, type MenuItem } from '../records/menus.js';
import { badReference } from '../support/references.js';
import { fetchList } from '../support/rest.js';
import { integer, string } from '../support/schema.js';
import { plainText } from '../support/text.js';
import { type Link, placeLink } from './order.js';

/** Stands for the id of a link that does not exist yet. */
const NEW_LINK = -1;

/** A block theme's menus and links may have strings as ids. */
export interface ItemInput<Id = number | string> {
  id?: Id | undefined;
  menu?: Id | undefined;
  title?: string;
  url?: string;
  post?: number | undefined;
  parent?: Id | undefined;
  menu_order?: number;
}

/** The link's own step is last. WordPress moves no other link to make room, so those have steps too. */
export async function planItemSave(
  input: ItemInput<number>,
  context: AbilityContext,
): Promise<PlannedStep[]> {
  const item = input.id ? await context.records.read(MENU_ITEMS, input.id) : undefined;
  const menu = input.menu ?? (item?.fields.menus as number | undefined);
  if (!menu)
    throw new AdapterError('invalid_arguments', 'Give the menu to add to, or the id of a link to change.');
  const [items, target] = await Promise.all([
    itemsOf(menu, context),
    targetOf(input, item, context),
    context.records.read(MENUS, menu),
  ]);

  const changesMenu = menu !== item?.fields.menus;
  if (item && changesMenu && (await findLinksUnder(item, context)))
    throw new AdapterError(
      'invalid_arguments',
      'It has links under it, which would stay behind. Move those first.',
    );
  const link = {
    id: input.id ?? NEW_LINK,
    parent: input.parent ?? (changesMenu ? 0 : Number(item?.fields.parent)),
  };
  const moves = changesMenu || link.parent !== item?.fields.parent || input.menu_order !== undefined;
  const order = moves ? placeLink(items.map(linkOf), link, input.menu_order) : [];
  if (moves && !(order.includes(link) && (link.parent === 0 || items.some(({ id }) => id === link.parent))))
    throw badReference('parent', link.parent, 'another link of this menu that is not under this one');

  const positionOf = (id: unknown) => order.findIndex((each) => each.id === id) + 1 || undefined;
  const fields = { ...target, menus: menu, parent: link.parent, menu_order: positionOf(link.id) };
  return [
    ...items
      .filter(({ id }) => id !== link.id)
      .map((other) => updateStep(other, { menu_order: positionOf(other.id) })),
    item ? updateStep(item, fields) : createStep(MENU_ITEMS, fields),
  ];
}

/** The links under it move up a level, as in wp-admin. WordPress would leave them without a parent. */
export async function planItemRemoval(id: number, context: AbilityContext): Promise<PlannedStep[]> {
  const item = await context.records.read(MENU_ITEMS, id);
  const children = (await itemsOf(Number(item.fields.menus), context)).filter(
    ({ fields }) => fields.parent === id,
  );
  return [...children.map((child) => updateStep(child, { parent: item.fields.parent })), deleteStep(item)];
}

const linkOf = ({ id, fields }: MenuItem): Link => ({ id: Number(id), parent: Number(fields.parent) });

async function targetOf(
  { title, url, post }: ItemInput,
  item: MenuItem | undefined,
  context: AbilityContext,
): Promise<JsonObject> {
  if (!post) return url ? { title, url, type: 'custom' } : { title };

  const earlier = item?.fields.type === 'post_type' ? item.fields.object_id : undefined;
  const { target, present } = await findLinkTargets(post, earlier, context);
  // A link without a title of its own shows that of its post, and WordPress would keep the old post's.
  const inheritsTitle =
    post !== earlier && present && plainText(present.title) === plainText(item?.fields.title);
  return {
    type: 'post_type',
    object: target.subtype,
    object_id: post,
    title: title ?? (inheritsTitle ? '' : undefined),
  };
}

/** The post that a link is to lead to, and the one that it leads to now. */
export async function findLinkTargets(
  post: number,
  earlier: unknown,
  { rest }: AbilityContext,
): Promise<{ target: JsonObject; present: JsonObject | undefined }> {
  const query = { context: 'view', include: [post, earlier ?? post].join() };
  const shape = { id: integer(), subtype: string(), title: string(), url: string() };
  const found = await fetchList(rest, shape, { route: '/wp/v2/search', query });
  const [target, present] = [post, earlier].map((wanted) => found.find(({ id }) => id === wanted));
  if (target) return { target, present };
  throw badReference(
    'post',
    post,
    'a published page or post',
    'Visitors could not follow the link. Publish it first.',
  );
}
