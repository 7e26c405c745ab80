import type { RestRequest } from '../../src/site/rest.js';
import { AdapterError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { isTrashing, type PlannedStep } from '../../src/writes/plan.js';
import { judgeMarkup } from '../markup/compare.js';
import { requireUnfiltered } from '../markup/html-filter.js';
import { hasCompanion } from '../support/companion.js';
import { badReference } from '../support/references.js';
import { advise, asking, can, fetchRecord, unlessMissing } from '../support/rest.js';
import { integer, string } from '../support/schema.js';
import { alsoSending, restRecords } from './rest-records.js';

export const COMMENTS_ROUTE = '/wp/v2/comments';
const ORIGIN_REPLACED =
  "WordPress stores this server's IP address as the commenter's. Only the companion plugin can prevent that here.";

/** Without this, WordPress gives a comment's text only as it is rendered, and not where it came from. */
const isModerator = (context: AbilityContext): boolean => can(context, 'moderate_comments');

export const COMMENTS = restRecords(
  {
    name: 'comment',
    label: 'comment',
    route: COMMENTS_ROUTE,
    access: {
      read: 'wp/list-comments',
      create: 'wp/create-comment',
      update: 'wp/moderate-comment',
      trash: 'wp/delete-comment',
      delete: 'wp/delete-comment',
    },
    fields: { status: string(), post: integer(), parent: integer(), content: string() },
    details: { author_name: string(), author_ip: string(), author_user_agent: string() },
    titleFrom: 'author_name',
    undo: { trashFields: { status: 'trash' } },
    adapt: keepOrigin,
    async check(step, context) {
      const { action, before, fields } = step;
      if (action === 'create') return requireParentComment(fields, context).then(() => ({}));
      if (action === 'delete' || isTrashing(step)) return {};
      if (before?.fields.status === 'post-trashed')
        throw new AdapterError('invalid_arguments', 'Its post is in the trash. Restore the post first.');
      if (hasCompanion(context, 'comments')) return {};
      // The filter takes rel from each link, and WordPress then adds it again.
      const html = String(before?.fields.content).replace(/\srel="[\w\s]*"/g, '');
      const text = { filter: 'comment_content', field: 'comment', html } as const;
      if (isModerator(context)) await requireUnfiltered([text], context);
      return { notes: before?.details.author_ip ? [] : [ORIGIN_REPLACED] };
    },
    judge(difference) {
      if (difference.field !== 'content') return undefined;
      // A user who is no moderator reads the rendered text, and is answered with the stored one.
      const isComparable = difference.sent || difference.before?.details.author_ip !== undefined;
      // WordPress adds rel to every link.
      const judged = isComparable ? judgeMarkup(difference) : Promise.resolve({ is: 'same' } as const);
      return judged.then((verdict) => (verdict.is === 'loss' ? verdict : { is: 'same' }));
    },
  },
  (plain) => ({
    async read(id, context) {
      const query = { context: isModerator(context) ? 'edit' : 'view' };
      const { body } = await context.rest.request(
        asking(plain.shape, { route: `${COMMENTS_ROUTE}/${id}`, query }),
      );
      return plain.toRecord(body);
    },
    write: (step, context) =>
      plain
        .write(step, context)
        .catch(
          advise(
            /^rest_trash_not_supported$/,
            'This site has no trash. Mark it as spam, or delete it for good with force.',
          ),
        ),
  }),
);

/** Every update of a comment stores the IP address and the browser of whoever sent it, unless it is given the old ones. */
function keepOrigin(
  request: RestRequest,
  { before }: PlannedStep<JsonObject>,
  context: AbilityContext,
): RestRequest {
  if (!before || request.method !== 'POST') return request;
  if (hasCompanion(context, 'comments'))
    return { ...request, query: { ...request.query, companion_status_only: true } };
  const { author_ip, author_user_agent } = before.details;
  const kept = alsoSending(request, { author_ip: author_ip || undefined, author_user_agent });
  return author_user_agent ? kept : { ...kept, headers: { 'user-agent': '' } };
}

/** WordPress takes any parent, and then never shows the reply. */
async function requireParentComment({ post, parent }: JsonObject, { rest }: AbilityContext): Promise<void> {
  if (!parent) return;
  const request = { route: `${COMMENTS_ROUTE}/${parent}`, query: { context: 'view' } };
  const found = await fetchRecord(rest, { post: integer() }, request).catch(unlessMissing);
  if (found?.post !== post) throw badReference('parent', parent, `a comment on post ${post}`);
}
