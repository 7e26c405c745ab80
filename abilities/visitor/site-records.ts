import { nameTarget } from '../../src/writes/change.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { RecordType, StoredRecord } from '../../src/writes/record-type.js';
import { pagesOfPosts, postRecords } from '../records/posts/index.js';
import { sitePartsOf, unlessRefused } from '../records/site-parts.js';
import type { SiteModel } from '../support/site-model.js';
import { mayRead } from '../support/type-groups.js';

export const MOST_POSTS_READ = 10_000;

/**
 * Hands every post, template, menu link and widget to `visit`, a page of them at a time, so that their text is never
 * in memory all at once. Gives what could not be read.
 */
export async function visitRecords(
  model: SiteModel,
  status: 'publish' | 'any',
  context: AbilityContext,
  visit: (record: StoredRecord) => unknown,
): Promise<string[]> {
  const closed: string[] = [];
  const { deadline = Number.POSITIVE_INFINITY } = context.caller;
  const halfTime = (performance.now() + deadline) / 2;
  let left = MOST_POSTS_READ;
  const unread: string[] = [];
  const read = async (type: RecordType, load: () => Promise<unknown>) => {
    if (!mayRead(type, context) || (await load().then(() => true, unlessRefused)) === undefined)
      closed.push(type.label);
  };
  const readPosts = async (slug: string) => {
    for await (const { posts, hasMore } of pagesOfPosts(model, slug, { status }, context)) {
      for (const post of posts) await visit(post);
      left -= posts.length;
      if (hasMore && (left <= 0 || performance.now() > halfTime)) return unread.push(slug);
    }
  };
  await Promise.all([
    ...model.postTypes.map(({ slug }) => read(postRecords(model, slug), () => readPosts(slug))),
    ...sitePartsOf(context).map(([type, load]) =>
      read(type, async () => Promise.all((await load()).map(visit))),
    ),
  ]);
  return [
    ...(closed.length > 0 ? [`what this caller may not edit: ${closed.sort().join(', ')}`] : []),
    ...(unread.length > 0
      ? [`the older items of ${unread.sort().join(', ')}, of which there are too many for one call`]
      : []),
  ];
}

/** Such as `page 12 "About"`. */
export const nameRecord = ({
  type,
  id,
  title,
}: Pick<StoredRecord, 'id' | 'title'> & { type: { label: string } }): string =>
  nameTarget({ action: 'update', kind: type.label, id, title });
