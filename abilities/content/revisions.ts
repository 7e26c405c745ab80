import { AdapterError } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import { pickFields } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { changesNothing, recordAfter, updateStep } from '../../src/writes/plan.js';
import { isEmpty } from '../../src/writes/verify.js';
import { builderOf, fieldsOfBuilder } from '../documents/builders.js';
import { type PostReference, readPost } from '../records/posts/index.js';
import { type Post, spreadMaps, TEXT_FIELDS } from '../records/posts/record.js';
import type { Builtin } from '../support/builtin.js';
import { digestOf } from '../support/custom-fields.js';
import { defineAbility } from '../support/define.js';
import { fetchPage, PAGING, type Paging, pageOf } from '../support/paging.js';
import { notApplicable } from '../support/refusal.js';
import { advise, fetchRecord } from '../support/rest.js';
import { boolean, id, integer, map, object, string } from '../support/schema.js';
import type { SiteModel } from '../support/site-model.js';
import { POST_RESULT, postReference, summaryOf } from './fields.js';

const REVISION = { id: integer(), date: string(), author: integer(), title: string() };
/** Asked for `content.raw` alone, WordPress 6.9 gives no text of a revision. */
const RESTORED = { id: integer(), slug: string(), ...TEXT_FIELDS, meta: map() };
const READ_AT_ONCE = 10;
const RESTORES_KEPT_MS = 30 * 24 * 3_600_000;
const withoutRevisions = advise(/^rest_no_route$/, 'This type of content keeps no revisions.');

const routeOf = ({ id, details }: Post): string => `${details.postType.route}/${id}/revisions`;

export const listRevisions = (model: SiteModel): Builtin =>
  defineAbility<PostReference & Paging & { with_content?: boolean }>({
    name: 'wp/list-revisions',
    label: 'List revisions',
    description:
      'Lists the saved versions of a post or page, newest first. The first is usually its present state.',
    category: 'wp-content',
    effect: 'read',
    capability: 'edit_posts',
    input: {
      ...postReference(model),
      with_content: boolean('Gives the text of each version too.'),
      ...PAGING,
    },
    required: ['id'],
    output: pageOf({ ...REVISION, ...TEXT_FIELDS }),
    ai: {
      use_when: 'You want to know who changed an item and when, or to choose a version to go back to.',
      examples: [{ id: 42 }],
      keywords: ['history', 'versions', 'changes', 'post', 'page'],
    },
    async run({ with_content, page, per_page, ...reference }, context) {
      const route = routeOf(await readPost(model, reference, context));
      const shape = with_content ? { ...REVISION, ...TEXT_FIELDS } : REVISION;
      return fetchPage(context.rest, shape, route, { page, per_page }).catch(withoutRevisions);
    },
  });

export const restoreRevision = (model: SiteModel): Builtin =>
  defineAbility<PostReference & { revision_id?: number }>({
    name: 'wp/restore-revision',
    label: 'Restore a revision',
    description:
      'Undoes edits to a post or page by putting back the title, text and excerpt of an earlier version. Its status and terms stay.',
    category: 'wp-content',
    effect: 'write',
    capability: 'edit_posts',
    input: {
      ...postReference(model),
      revision_id: id('From wp/list-revisions. Without it, each call goes one version further back.'),
    },
    required: ['id'],
    output: object({ ...POST_RESULT, restored: integer() }),
    ai: {
      use_when: 'An edit was a mistake.',
      avoid_when: 'The item is in the trash: give it a status with wp/update-content.',
      side_effects: 'The version that it replaces stays among the revisions.',
      examples: [{ id: 42 }, { id: 42, revision_id: 57 }],
      errors: { no_earlier_revision: 'No earlier version differs from the present one.' },
      keywords: ['undo', 'revert', 'roll back', 'previous version', 'post', 'page'],
    },
    async plan({ revision_id, ...reference }, context) {
      const post = await readPost(model, reference, context);
      const revision = await (revision_id
        ? fetchRecord(context.rest, RESTORED, { route: `${routeOf(post)}/${revision_id}` })
        : previousRevision(post, context)
      ).catch(withoutRevisions);
      if (lacksPage(revision, post))
        throw notApplicable(
          `That version does not hold the page that ${builderOf(post)?.name} builds`,
          'Choose a later one.',
        );
      return {
        steps: [updateStep(post, fieldsOf(revision, post))],
        async result([outcome]) {
          const after: Post = recordAfter(outcome);
          const copy = after.details.latestRevision;
          if (!revision_id && copy !== post.details.latestRevision)
            await context.site.memory.set(restoreKey(copy), String(revision.id), RESTORES_KEPT_MS);
          return { ...(await summaryOf(after, context)), restored: revision.id };
        },
      };
    },
  });

/**
 * WordPress answers with every meta key, and gives its default for those that revisions do not keep. So only the
 * footnotes, a builder's page and the keys that hold something else than their default are the revision's own.
 */
function fieldsOf({ id, slug, meta, ...texts }: JsonObject, post: Post): JsonObject {
  const always = ['meta.footnotes', ...[builderOf(post) ?? []].flat().flatMap(fieldsOfBuilder)];
  const defaults = post.details.postType.customFields?.meta ?? {};
  const kept = pickFields(
    spreadMaps({ meta }),
    (value, field) =>
      always.includes(field) ||
      (!isEmpty(value) && digestOf(value) !== defaults[field.slice('meta.'.length)]?.default),
  );
  return pickFields({ ...texts, ...kept }, (_, field) => field in post.fields);
}

/** Restoring a version from before the builder would change only the plain copy, or erase the page. */
function lacksPage({ meta }: JsonObject, post: Post): boolean {
  const field = builderOf(post)?.field;
  return field !== undefined && !spreadMaps({ meta })[field];
}

/** A step back saves a copy of an earlier revision. The next step goes on from the original, or it would redo. */
async function previousRevision(post: Post, context: AbilityContext): Promise<JsonObject> {
  let newest = Number.POSITIVE_INFINITY;
  for (let page: number | undefined = 1; page; ) {
    const query = { page, per_page: READ_AT_ONCE };
    const { items, next_page } = await fetchPage(context.rest, RESTORED, routeOf(post), query);
    for (const revision of items.filter(({ slug }) => !/autosave/.test(String(slug)))) {
      if (Number(revision.id) > newest || lacksPage(revision, post)) continue;
      if (!changesNothing(updateStep(post, fieldsOf(revision, post)))) return revision;
      newest = Number((await context.site.memory.get(restoreKey(revision.id))) ?? newest);
    }
    page = next_page;
  }
  throw new AdapterError('no_earlier_revision', 'No earlier version differs from the present one.');
}

const restoreKey = (revision: unknown): string => `revision restored from ${revision}`;
