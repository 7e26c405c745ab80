import { AdapterError } from '../../../src/util/errors.js';
import type { AbilityContext } from '../../../src/writes/context.js';
import { hasCompanion } from '../../support/companion.js';
import { fetchPage } from '../../support/paging.js';
import { integer } from '../../support/schema.js';
import type { Post } from './record.js';

const CORE_TYPE = /^(post|page|wp_block|wp_navigation)$/;

/** Refuses to leave the trash by a change of status alone where that is less than WordPress's own restore. */
export async function requireWholeRestore(post: Post, context: AbilityContext): Promise<void> {
  const obstacle = await restoreObstacle(post, context);
  if (!obstacle) return;
  throw new AdapterError(
    'restore_needs_wp_admin',
    `It cannot be restored from here: ${obstacle}. Nothing was changed.`,
    {
      hint: `A person can restore it at ${trashUrl(post, context)}. With the companion plugin, this call does it.`,
    },
  );
}

/** Says so if a post that goes to the trash could not be brought back from here. */
export async function restoreWarning(post: Post, context: AbilityContext): Promise<string | undefined> {
  const obstacle = await restoreObstacle(post, context);
  return obstacle && `Only a person can restore it, at ${trashUrl(post, context)}: ${obstacle}.`;
}

async function restoreObstacle({ id, details }: Post, context: AbilityContext): Promise<string | undefined> {
  if (hasCompanion(context, 'posts')) return undefined;
  if (!CORE_TYPE.test(details.postType.slug)) return 'its plugin may trash other things with it';
  const query = { context: 'view', post: id, status: 'any', type: 'all', per_page: 1 };
  const { total } = await fetchPage(context.rest, { id: integer() }, '/wp/v2/comments', query);
  return total === 0 ? undefined : 'its comments would stay hidden';
}

function trashUrl({ details }: Post, { site: { adminUrl } }: AbilityContext): string {
  return `${adminUrl}edit.php?post_status=trash&post_type=${details.postType.slug}`;
}
