import { valueAt } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { Editor } from '../blocks/markdown/to-blocks.js';
import { hasDelimiter } from '../blocks/tree.js';
import { fetchList, unlessMissing } from '../support/rest.js';
import type { PostType } from '../support/site-model.js';

const ITEMS_SAMPLED = 10;

/** The editor that wp-admin opens for a type. Only the companion tells; without it, a plugin's type is judged by its items. */
export async function editorOf({ slug, route, editing }: PostType, context: AbilityContext): Promise<Editor> {
  if (slug.startsWith('wp_')) return 'block';
  if (editing?.hasBlockEditor !== undefined) return editing.hasBlockEditor ? 'block' : 'classic';
  if (/^(post|page)$/.test(slug)) return 'block';
  const query = { status: 'any', orderby: 'modified', per_page: ITEMS_SAMPLED, _fields: 'content.raw' };
  const items = await context.once(`latest ${slug}`, () =>
    fetchList(context.rest, { content: {} }, { route, query }).catch(unlessMissing),
  );
  const texts = (items ?? []).map((item) => String(valueAt(item, 'content.raw') ?? '')).filter(Boolean);
  return texts.length === 0 || texts.some(hasDelimiter) ? 'block' : 'classic';
}
