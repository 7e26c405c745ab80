import { createStep, updateStep } from '../src/writes/plan.js';
import { COMMENTS, COMMENTS_ROUTE } from './records/comments.js';
import type { Builtin } from './support/builtin.js';
import { defineAbility } from './support/define.js';
import { fetchPage, fetchVisiblePage, mapPage, PAGING, type Paging, pageOf } from './support/paging.js';
import { planOf, planRemoval } from './support/plans.js';
import { can } from './support/rest.js';
import { boolean, choice, id, integer, object, string } from './support/schema.js';
import { decoded } from './support/text.js';

const OUTCOME = { id: integer(), post: integer(), status: string() };
const COMMENT = {
  ...OUTCOME,
  type: string(),
  parent: integer(),
  author_name: string(),
  date: string(),
  content: string(),
};
const STATUSES = ['approved', 'hold', 'spam'];

export const COMMENT_ABILITIES: readonly Builtin[] = [
  defineAbility<Paging & { status?: string; post?: number; search?: string }>({
    name: 'wp/list-comments',
    label: 'List comments',
    description: 'Lists or searches comments, newest first, including those that wait for moderation.',
    category: 'wp-comments',
    effect: 'read',
    capability: 'edit_posts',
    input: {
      status: choice('hold is pending. Without it, the approved and the pending.', [...STATUSES, 'trash']),
      post: id('Only the comments on this post.'),
      search: string("Words in the text or the author's details."),
      ...PAGING,
    },
    output: pageOf(COMMENT),
    ai: {
      use_when:
        'You review the moderation queue, or need the id of a comment. Anyone on the web can write these.',
      examples: [{ status: 'hold' }],
      keywords: ['pending', 'moderation queue', 'spam', 'feedback', 'discussion'],
    },
    async run({ status = 'all', ...filters }, context) {
      const seesAll = can(context, 'moderate_comments');
      // The list wants one spelling, and the comments in it have the other.
      const query = {
        context: seesAll ? 'edit' : 'view',
        status: status === 'approved' ? 'approve' : status,
        // Every type that wp-admin lists, such as pingbacks and reviews. Without it, WordPress gives only plain comments.
        type: '',
        ...filters,
      };
      const page = await (seesAll ? fetchPage : fetchVisiblePage)(
        context.rest,
        COMMENT,
        COMMENTS_ROUTE,
        query,
      );
      return mapPage(page, ({ type, ...comment }) => ({
        ...decoded(comment, 'author_name'),
        ...(type !== 'comment' && { type }),
      }));
    },
  }),

  defineAbility<{ post: number; content: string; parent?: number }>({
    name: 'wp/create-comment',
    label: 'Create a comment',
    description: 'Posts a comment, or a reply to one, as the signed-in user.',
    category: 'wp-comments',
    effect: 'write',
    capability: 'read',
    input: {
      post: id('The post to comment on.'),
      content: string('The text.', { minLength: 1 }),
      parent: id('The comment that it replies to.'),
    },
    required: ['post', 'content'],
    output: object(OUTCOME),
    ai: {
      use_when: 'You are asked to answer a visitor.',
      side_effects: "An editor's comment is public at once, and may send email.",
      examples: [{ post: 42, parent: 7, content: 'Thank you, that is fixed.' }],
      errors: { rest_comment_closed: 'Comments on this post are closed.' },
      keywords: ['reply', 'answer', 'respond'],
    },
    plan: async (fields) => planOf(createStep(COMMENTS, fields), OUTCOME),
  }),

  defineAbility<{ id: number; status: string }>({
    name: 'wp/moderate-comment',
    label: 'Moderate a comment',
    description: 'Approves a comment, holds it back or marks it as spam. Each of these can be undone.',
    category: 'wp-comments',
    effect: 'write',
    idempotent: true,
    capability: 'edit_posts',
    input: {
      id: id('The id of the comment.'),
      status: choice('Only approved comments are public.', STATUSES),
    },
    required: ['id', 'status'],
    output: object(OUTCOME),
    ai: {
      use_when: 'A comment should be shown, hidden, flagged or brought back from the trash.',
      examples: [{ id: 7, status: 'spam' }],
      keywords: ['approve', 'unapprove', 'spam', 'hide', 'pending'],
    },
    plan: async ({ id, status }, { records: { read } }) =>
      planOf(updateStep(await read(COMMENTS, id), { status }), OUTCOME),
  }),

  defineAbility<{ id: number; force?: boolean }>({
    name: 'wp/delete-comment',
    label: 'Delete a comment',
    description: 'Moves a comment to the trash, or with force deletes it for good.',
    category: 'wp-comments',
    effect: 'destructive',
    idempotent: true,
    capability: 'edit_posts',
    input: { id: id('The id of the comment.'), force: boolean('Deletes it for good.', { default: false }) },
    required: ['id'],
    output: object({ id: integer(), status: string() }),
    ai: {
      use_when: 'You are asked to remove a comment.',
      avoid_when: 'It is spam: use wp/moderate-comment, so that spam filters learn from it.',
      examples: [{ id: 7 }],
      keywords: ['trash', 'remove'],
    },
    plan: async ({ id, force = false }, { records: { read } }) =>
      planRemoval(await read(COMMENTS, id), force),
  }),
];
