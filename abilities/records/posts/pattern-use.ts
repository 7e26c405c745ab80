import { valueAt } from '../../../src/util/json.js';
import { nameTarget } from '../../../src/writes/change.js';
import type { AbilityContext } from '../../../src/writes/context.js';
import type { RecordId } from '../../../src/writes/record-type.js';
import { fetchAll } from '../../support/paging.js';
import { unlessMissing } from '../../support/rest.js';
import type { SiteModel } from '../../support/site-model.js';
import { readableTitle } from '../../support/text.js';
import { mayRead } from '../../support/type-groups.js';
import { TEMPLATE_PARTS, TEMPLATES } from '../templates.js';

const MOST_READ = 100;
const USES_NAMED = 5;

/** Says which published items and templates show a synced pattern, and would have a gap without it. */
export async function findUseOfPattern(
  id: RecordId,
  model: SiteModel,
  context: AbilityContext,
): Promise<string[]> {
  const reference = new RegExp(`<!-- wp:block \\{[^>]*"ref":${id}\\b`);
  const isOpen = (slug: string) => {
    const type = context.records.type(`post:${slug}`);
    return type && mayRead(type, context);
  };
  const posts = model.postTypes
    .filter(({ slug, editing }) => editing && isOpen(slug))
    .map(async ({ slug: kind, route }) => {
      const query = { search: `wp:block ${id}`, _fields: 'id,title.raw,content.raw' };
      const page = await fetchAll(
        context.rest,
        { id: {}, title: {}, content: {} },
        route,
        query,
        MOST_READ,
      ).catch(unlessMissing);
      const text = (value: unknown) => valueAt(value, 'raw') ?? value;
      return (page?.items ?? []).map((post) => ({
        kind,
        id: Number(post.id),
        title: readableTitle(text(post.title)),
        content: text(post.content),
      }));
    });
  const templates = [TEMPLATES, TEMPLATE_PARTS]
    .filter((type) => mayRead(type, context))
    .map(async (type) =>
      ((await type.list(context).catch(unlessMissing)) ?? []).map((each) => ({
        ...each,
        kind: type.label,
        content: each.fields.content,
      })),
    );
  const names = (await Promise.all([...posts, ...templates]))
    .flat()
    .filter(({ content }) => reference.test(String(content)))
    .map((each) => nameTarget({ ...each, action: 'update' }));
  const more = names.length > USES_NAMED ? ` and ${names.length - USES_NAMED} more` : '';
  return names.length > 0
    ? [`Visitors will miss this pattern in ${names.slice(0, USES_NAMED).join(', ')}${more}.`]
    : [];
}
