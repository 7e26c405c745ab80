import type { PlanContext, RecordId } from '../../src/catalog/plan.js';

export function templateEditLink(postType: string, id: RecordId, { adminUrl }: PlanContext): string {
  return `${adminUrl}site-editor.php?${new URLSearchParams({ postType, postId: String(id), canvas: 'edit' })}`;
}

/** Where a person edits a post. */
export function postEditLink(postType: string, id: RecordId, context: PlanContext): string {
  return postType === 'wp_navigation'
    ? templateEditLink(postType, id, context)
    : `${context.adminUrl}post.php?post=${id}&action=edit`;
}
