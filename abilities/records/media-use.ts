import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import { fetchAll } from '../support/paging.js';
import { fetchList, fetchRecord, unlessMissing } from '../support/rest.js';
import { integer } from '../support/schema.js';
import { surveySite } from '../support/site-model.js';

/** WordPress cannot be asked which posts feature an image, so this many of the last saved of each type are read. */
const POSTS_READ = 500;
const SITE_PARTS = ['templates', 'template-parts', 'widgets'];

/** Says where the site shows a file, as far as the user can read it. */
export async function findUseOfFile(
  { id, details }: StoredRecord<JsonObject>,
  context: AbilityContext,
): Promise<string | undefined> {
  const { rest } = context;
  // Without its extension, so that the smaller sizes of an image count too.
  const stem = String(details.source_url).replace(/^.*\/|(-scaled)?\.\w+$/g, '');
  const { postTypes } = await context.once('site model', () => surveySite(rest));
  const inPosts = postTypes
    .filter(({ editing }) => editing)
    .map(async ({ route }) => {
      const [showing, latest] = await Promise.all([
        fetchList(
          rest,
          { content: {} },
          { route, query: { status: 'any', search: stem, per_page: 100, _fields: 'content.raw' } },
        ),
        context.once(`featured ${route}`, () =>
          fetchAll(
            rest,
            { featured_media: integer() },
            route,
            { status: 'any', orderby: 'modified' },
            POSTS_READ,
          ),
        ),
      ]);
      return (
        JSON.stringify(showing).includes(`/${stem}`) ||
        latest.items.some(({ featured_media }) => featured_media === id)
      );
    });
  const inParts = SITE_PARTS.map(async (part) => {
    const all = await fetchList(rest, { content: {}, instance: {} }, { route: `/wp/v2/${part}` }).catch(
      unlessMissing,
    );
    return JSON.stringify(all ?? []).includes(`/${stem}`);
  });
  const inSettings = fetchRecord(
    rest,
    { site_logo: integer(), site_icon: integer() },
    { route: '/', query: { context: 'view' } },
  );
  const uses = await Promise.all([
    ...inPosts,
    ...inParts,
    inSettings.then((images) => Object.values(images).includes(id)),
  ]);
  return uses.includes(true) ? 'the site shows it' : undefined;
}
