import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { Post } from '../records/posts/record.js';
import { isPublic } from '../records/posts/write.js';
import { isToCome, requireRealDate } from '../support/dates.js';
import { invalid } from '../support/refusal.js';

/**
 * WordPress decides between published and scheduled by the date alone. This gives the fields that have the effect
 * which was asked for, and refuses where that is unclear.
 */
export async function settleStatus(
  fields: JsonObject,
  post: Post | undefined,
  context: AbilityContext,
): Promise<JsonObject> {
  const { status, date } = fields;
  if (typeof date === 'string') requireRealDate(date, context);
  // A draft has no slug of its own to get back, and would keep the one that the trash gave it.
  const leavesTrash = status !== undefined && String(post?.fields.slug).startsWith('__trashed');
  const settled = leavesTrash ? { slug: '', ...fields } : fields;
  const outcome = status ?? post?.fields.status;
  if (!isPublic(outcome) || (status === undefined && date === undefined)) return settled;

  const due = date ?? (post && `${post.details.dateGmt}Z`);
  const waits = typeof due === 'string' && (await isToCome(due, context));
  if (outcome === 'future' && !waits)
    throw invalid(
      'The status future needs a date to come',
      'Give such a date, or the status publish to publish it now.',
    );
  if (outcome === 'future' || !waits) return settled;
  if (status === undefined)
    throw invalid(
      'A date to come would take this published item offline until then',
      'If that is meant, give the status future too.',
    );
  return date === undefined ? { ...settled, date: null } : { ...settled, status: 'future' };
}
