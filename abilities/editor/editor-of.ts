import { shippedPacks } from '../../src/packs/shipped.js';
import { valueAt } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { Editor } from '../blocks/markdown/to-blocks.js';
import { hasDelimiter } from '../blocks/tree.js';
import { can, fetchList, unlessMissing } from '../support/rest.js';
import type { PostType } from '../support/site-model.js';

const ITEMS_SAMPLED = 10;
/** WordPress installs a post and two pages, which have blocks whatever the editor is. */
const LAST_SAMPLE_ID = 3;
const REMEMBERED_MS = 3_600_000;

/** The editor that wp-admin opens for a type. The companion tells. Without it, the site's plugins and the type's items do. */
export async function editorOf({ slug, route, editing }: PostType, context: AbilityContext): Promise<Editor> {
  if (slug.startsWith('wp_')) return 'block';
  if (editing?.hasBlockEditor !== undefined) return editing.hasBlockEditor ? 'block' : 'classic';
  if (context.site.packs.some(({ classic_editor }) => classic_editor)) return 'classic';
  const isCore = /^(post|page)$/.test(slug);
  if (isCore && (can(context, 'activate_plugins') || !(await isClassicEditorInstalled(context))))
    return 'block';
  const query = { status: 'any', orderby: 'modified', per_page: ITEMS_SAMPLED, _fields: 'id,content.raw' };
  const items = await context.once(`latest ${slug}`, () =>
    fetchList(context.rest, { id: {}, content: {} }, { route, query }).catch(unlessMissing),
  );
  const own = (items ?? []).filter(({ id }) => Number(id) > LAST_SAMPLE_ID);
  const texts = own.map((item) => String(valueAt(item, 'content.raw') ?? '')).filter(Boolean);
  // An installed plugin may be inactive. Then the item that was saved last has blocks.
  if (isCore) return hasDelimiter(texts[0] ?? '') ? 'block' : 'classic';
  return texts.length === 0 || texts.some(hasDelimiter) ? 'block' : 'classic';
}

/** For a user who may not list plugins. The site serves an installed plugin's scripts to anyone. */
async function isClassicEditorInstalled({ site, web }: AbilityContext): Promise<boolean> {
  const known = await site.memory.get('classic editor');
  if (known) return known === 'true';
  const root = new URL('../wp-content/plugins/', site.adminUrl);
  const files = shippedPacks().flatMap(({ slug, classic_editor }) =>
    classic_editor ? `${root}${slug}/${classic_editor.file}` : [],
  );
  const isServed = async (url: string) => {
    const { status, headers } = await (await web()).visit(url, 'HEAD');
    return status === 200 && /javascript/.test(headers.get('content-type') ?? '');
  };
  const isInstalled = (await Promise.all(files.map((url) => isServed(url).catch(() => false)))).includes(
    true,
  );
  await site.memory.set('classic editor', String(isInstalled), REMEMBERED_MS);
  return isInstalled;
}
