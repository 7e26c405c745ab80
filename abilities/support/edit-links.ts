import type { AbilityContext } from '../../src/writes/context.js';
import type { RecordId } from '../../src/writes/record-type.js';

export function templateEditLink(
  postType: string,
  id: RecordId,
  { site: { adminUrl } }: AbilityContext,
): string {
  return `${adminUrl}site-editor.php?${new URLSearchParams({ postType, postId: String(id), canvas: 'edit' })}`;
}

/** Where a person edits a post. */
export function postEditLink(postType: string, id: RecordId, context: AbilityContext): string {
  return postType === 'wp_navigation'
    ? templateEditLink(postType, id, context)
    : `${context.site.adminUrl}post.php?post=${id}&action=edit`;
}
