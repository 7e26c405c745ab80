import pLimit from 'p-limit';
import type { WebResponse } from '../../src/site/web.js';
import { nameTarget } from '../../src/writes/change.js';
import { type AbilityContext, halfwayToDeadline } from '../../src/writes/context.js';
import type { RecordType, StoredRecord } from '../../src/writes/record-type.js';
import { pagesOfPosts, postRecords } from '../records/posts/index.js';
import { sitePartsOf, unlessRefused } from '../records/site-parts.js';
import { termRecords } from '../records/terms.js';
import { fetchAll } from '../support/paging.js';
import { integer, string } from '../support/schema.js';
import { isFromPlugin, type Kind, type SiteModel } from '../support/site-model.js';
import { readableTitle } from '../support/text.js';
import { mayRead } from '../support/type-groups.js';

const MOST_POSTS_READ = 10_000;
const MOST_TERMS_READ = 2000;
const MOST_PAGES_OPENED = 100;
const PAGES_AT_ONCE = 4;
/** A shortcode or a plugin's block, which may show a table, a form or a gallery that the stored text does not hold. */
const SHOWS_OTHER_DATA = /\[(?!caption|embed)[a-z][\w-]+[ \]]|<!-- wp:[\w-]+\//;

export interface SiteReader {
  onRecord(record: StoredRecord): unknown;
  /** Gets pages as a visitor does, after all the records. `name` says whose page it is. */
  onPage(page: WebResponse, name: string): unknown;
}

/**
 * Reads every post, term, template, menu link and widget, a page of them at a time, so that their text is never in memory
 * all at once. Then it opens the pages that may show more than is stored in them: the home page, those with a shortcode,
 * and all but posts, since a builder or a plugin may make any of them. Gives what it left out.
 */
export async function readSite(
  model: SiteModel,
  status: 'publish' | 'any',
  context: AbilityContext,
  { onRecord, onPage }: SiteReader,
): Promise<string[]> {
  const halfTime = halfwayToDeadline(context);
  const [closed, tooMany]: [string[], string[]] = [[], []];
  const toOpen = new Map([[context.site.homeUrl, 'the home page']]);
  const toOpenLast = new Map<string, string>();
  let postsLeft = MOST_POSTS_READ;

  const read = async (type: RecordType, load: () => Promise<unknown>) => {
    if (!mayRead(type, context) || (await load().then(() => true, unlessRefused)) === undefined)
      closed.push(type.label);
  };
  const readPosts = async (slug: string) => {
    for await (const { posts, hasMore } of pagesOfPosts(model, slug, { status }, context)) {
      for (const post of posts) {
        await onRecord(post);
        if (post.fields.status !== 'publish' || !post.link || slug.startsWith('wp_')) continue;
        if (SHOWS_OTHER_DATA.test(String(post.fields.content))) toOpen.set(post.link, nameRecord(post));
        else if (slug === 'page') toOpenLast.set(post.link, nameRecord(post));
      }
      postsLeft -= posts.length;
      if (hasMore && (postsLeft <= 0 || performance.now() > halfTime)) return tooMany.push(slug);
    }
  };
  // A plugin may leave items out of its type's list, as a calendar does past events. The site's search still has them.
  const findPluginPages = async (slug: string) => {
    const shape = { id: integer(), title: string(), url: string() };
    const query = { context: 'view', subtype: slug };
    const found = await fetchAll(context.rest, shape, '/wp/v2/search', query, MOST_PAGES_OPENED + 1).catch(
      unlessRefused,
    );
    for (const { id, title, url } of found?.items ?? [])
      toOpenLast.set(
        String(url),
        nameRecord({ type: { label: slug }, id: Number(id), title: readableTitle(title) }),
      );
  };
  const readTerms = async ({ slug, route }: Kind) => {
    const { shape, toRecord } = termRecords(model, slug);
    const { items, total = 0 } = await fetchAll(
      context.rest,
      shape,
      route,
      { context: 'view' },
      MOST_TERMS_READ,
    );
    for (const item of items.filter(({ description }) => description)) await onRecord(toRecord(item));
    if (total > items.length) tooMany.push(slug);
  };
  await Promise.all([
    ...model.postTypes.map(({ slug }) => read(postRecords(model, slug), () => readPosts(slug))),
    ...model.postTypes.filter(isFromPlugin).map(({ slug }) => findPluginPages(slug)),
    ...model.taxonomies.map((taxonomy) => read(termRecords(model, taxonomy.slug), () => readTerms(taxonomy))),
    ...sitePartsOf(context).map(([type, load]) =>
      read(type, async () => Promise.all((await load()).map(onRecord))),
    ),
  ]);

  for (const [url, name] of toOpenLast) if (!toOpen.has(url)) toOpen.set(url, name);
  const web = await context.web();
  const limit = pLimit(PAGES_AT_ONCE);
  const open = async ([url, name]: [string, string], index: number): Promise<boolean> => {
    const isInTime = index === 0 || (index < MOST_PAGES_OPENED && performance.now() < halfTime);
    const page = isInTime ? await web.visit(url).catch(() => undefined) : undefined;
    if (page) await onPage(page, name);
    return page !== undefined;
  };
  const unopened = (await Promise.all([...toOpen].map((each, index) => limit(open, each, index)))).filter(
    (isOpen) => !isOpen,
  );
  return [
    closed.length > 0 && `what this caller may not edit: ${closed.sort().join(', ')}`,
    tooMany.length > 0 &&
      `some items of ${tooMany.sort().join(', ')}, of which there are too many for one call`,
    unopened.length > 0 &&
      `what builders, shortcodes and plugins show on ${unopened.length} or more pages that were not opened`,
  ].filter((line) => line !== false);
}

/** Such as `page 12 "About"`. */
export const nameRecord = ({
  type,
  id,
  title,
}: Pick<StoredRecord, 'id' | 'title'> & { type: { label: string } }): string =>
  nameTarget({ action: 'update', kind: type.label, id, title });
