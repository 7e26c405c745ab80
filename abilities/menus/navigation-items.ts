import { AdapterError } from '../../src/util/errors.js';
import { asObject, type JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { type Plan, updateStep } from '../../src/writes/plan.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import { createBlock, writeDelimiters } from '../blocks/tree.js';
import { fetchAll } from '../support/paging.js';
import { badReference } from '../support/references.js';
import { integer, string } from '../support/schema.js';
import { encodeName, plainText, readableTitle } from '../support/text.js';
import { findLinkTargets, type ItemInput } from './items.js';
import type { ListedPage, NavigationLink, NavigationLinks } from './navigation-links.js';

/** The id of a link in a navigation: the navigation's id, then the link's key. */
const LINK_ID = /^(\d+):([\w-]+)$/;
const DETACHED =
  'The menu listed all pages by itself. Now it holds a link for each, and new pages must be added to it.';
const LISTED = 'The menu lists every published page by itself, so it has this one already.';

export function parseLinkId(id: unknown): { navigation: number; key: string } | undefined {
  const [, navigation, key] = LINK_ID.exec(String(id).trim()) ?? [];
  return key ? { navigation: Number(navigation), key } : undefined;
}

/** The links in the form that those of a classic menu have. */
export async function listNavigationItems(
  navigation: StoredRecord,
  context: AbilityContext,
): Promise<JsonObject[]> {
  return itemsOf(navigation, await linksOf(navigation, context));
}

export async function planNavigationSave(
  navigation: StoredRecord,
  input: ItemInput,
  context: AbilityContext,
): Promise<Plan> {
  const links = await linksOf(navigation, context);
  const find = (field: 'id' | 'parent') => {
    const id = parseLinkId(input[field]);
    if (id?.navigation !== navigation.id) throw badReference(field, input[field], 'a link of this menu');
    return links.find(id.key);
  };
  const listed = input.id || !input.post ? undefined : links.listedPage(input.post);
  const link = input.id ? find('id') : listed;
  const parent =
    input.parent === undefined ? link?.parent : Number(input.parent) === 0 ? undefined : find('parent').block;
  const block = link?.block ?? createBlock('navigation-link');
  const attributes = await attributesFor(listed ? { ...input, post: undefined } : input, link, context);
  if (block.name === 'core/home-link' && attributes.url) block.name = 'core/navigation-link';
  writeDelimiters(block, attributes);
  if (!link || parent !== link.parent || input.menu_order !== undefined)
    links.place(block, parent, input.menu_order);
  const item = itemsOf(navigation, links)[links.list().findIndex((each) => each.block === block)];
  return planOfLinks(navigation, links, { ...item, note: listed && LISTED });
}

export async function planNavigationRemoval(
  navigation: StoredRecord,
  key: string,
  context: AbilityContext,
): Promise<Plan> {
  const links = await linksOf(navigation, context);
  const { block, attributes } = links.find(key);
  links.remove(block);
  const summary = `It removes the link ${JSON.stringify(plainText(attributes.label))}. Any links under it move up a level.`;
  return { ...planOfLinks(navigation, links, { id: `${navigation.id}:${key}`, status: 'deleted' }), summary };
}

function planOfLinks(navigation: StoredRecord, links: NavigationLinks, result: JsonObject): Plan {
  const { content, isDetached } = links.finish();
  return {
    steps: [updateStep(navigation, { content })],
    notes: isDetached ? [DETACHED] : [],
    result: () => result,
  };
}

async function linksOf({ fields }: StoredRecord, context: AbilityContext): Promise<NavigationLinks> {
  const content = String(fields.content);
  const [{ NavigationLinks }, pages] = await Promise.all([
    import('./navigation-links.js'),
    content.includes('wp:page-list') ? context.once('listed pages', () => publishedPages(context)) : [],
  ]);
  return new NavigationLinks(content, pages);
}

/** In the order of a Page List. */
async function publishedPages({ rest }: AbilityContext): Promise<ListedPage[]> {
  const shape = { id: integer(), parent: integer(), title: string(), link: string(), menu_order: integer() };
  const { items } = await fetchAll(rest, shape, '/wp/v2/pages', {
    context: 'view',
    orderby: 'title',
    order: 'asc',
  });
  return items.sort((a, b) => Number(a.menu_order) - Number(b.menu_order)) as unknown as ListedPage[];
}

function itemsOf(navigation: StoredRecord, links: NavigationLinks): JsonObject[] {
  const all = links.list();
  const idOf = (link: NavigationLink | undefined) => (link ? `${navigation.id}:${link.key}` : 0);
  return all.map((link, index) => ({
    id: idOf(link),
    title: readableTitle(link.attributes.label ?? (link.block.name === 'core/home-link' ? 'Home' : '')),
    url: link.attributes.url,
    parent: idOf(all.find(({ block }) => block === link.parent)),
    menu_order: index + 1,
  }));
}

async function attributesFor(
  { title, url, post }: ItemInput,
  link: NavigationLink | undefined,
  context: AbilityContext,
): Promise<JsonObject> {
  const stored = link?.attributes ?? {};
  const label = title === undefined ? stored.label : encodeName(title);
  if (!post && !link && !(url && title))
    throw new AdapterError('invalid_arguments', 'A new link needs post, or url and title.');
  if (!post && !url) return { ...stored, label };

  // A binding would take the address from the post that it led to.
  const { bindings, ...metadata } = asObject(stored.metadata);
  const kept = { ...stored, label, metadata: Object.keys(metadata).length > 0 ? metadata : undefined };
  if (!post) return { ...kept, url, kind: 'custom', type: undefined, id: undefined };
  const { target, present } = await findLinkTargets(
    post,
    stored.kind === 'post-type' ? stored.id : undefined,
    context,
  );
  const followsTitle = title === undefined && (!link || plainText(present?.title) === plainText(label));
  return {
    ...kept,
    label: followsTitle ? target.title : label,
    type: target.subtype,
    id: post,
    url: target.url,
    kind: 'post-type',
  };
}
