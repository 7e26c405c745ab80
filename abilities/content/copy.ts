import { type JsonObject, pickFields } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { createStep, type Plan, recordAfter, updateStep } from '../../src/writes/plan.js';
import { builderOf, fieldsOfBuilder } from '../documents/builders.js';
import { type PostReference, readPost } from '../records/posts/index.js';
import { isMapMember, type Post, TEXT_FIELDS } from '../records/posts/record.js';
import { withSeoIfExact } from '../seo/posts.js';
import type { Builtin } from '../support/builtin.js';
import { digestOf } from '../support/custom-fields.js';
import { defineAbility } from '../support/define.js';
import { invalid, refusal } from '../support/refusal.js';
import { object, string } from '../support/schema.js';
import type { SiteModel } from '../support/site-model.js';
import { POST_RESULT, postReference, summaryOf } from './fields.js';
import { expectedFrom, requireExpected } from './version.js';

const NOT_COPIED = ['status', 'slug', 'date', 'author', 'sticky'];
const REMEMBERED_MS = 90 * 24 * 3_600_000;

interface CopyInput extends PostReference {
  into?: number | string;
  expected_modified?: string;
}

/** A digest of each field of a draft and of its original, from when they last matched. */
type Baseline = Record<'draft' | 'original', JsonObject>;

export const copyContent = (model: SiteModel): Builtin => {
  const { id, post_type } = postReference(model);
  return defineAbility<CopyInput>({
    name: 'wp/copy-content',
    label: 'Copy content',
    description:
      'Duplicates a post or page as a draft, with its template, terms, featured image and fields. With into, puts such a draft onto its original.',
    category: 'wp-content',
    effect: 'write',
    capability: 'edit_posts',
    input: {
      id,
      into: { ...id, description: "The original that takes this draft's changes. It keeps its address." },
      expected_modified: string("With into, the original's modified value, to overwrite it as it is now."),
      post_type,
    },
    required: ['id'],
    output: object(POST_RESULT),
    ai: {
      use_when:
        'Something new should start from an existing page, or a change to a published page is proposed as a draft, which visitors do not see until it is approved.',
      examples: [{ id: 42 }, { id: 57, into: 42 }],
      errors: { edit_conflict: 'The original has been changed since the draft was copied.' },
      keywords: ['duplicate', 'clone', 'staging', 'rewrite', 'republish'],
    },
    async plan({ into, expected_modified, ...reference }, context) {
      const read = async (id: PostReference['id']) =>
        withSeoIfExact(await readPost(model, { ...reference, id }, context), model, context);
      const [source, original] = await Promise.all([
        read(reference.id),
        into === undefined ? undefined : read(into),
      ]);
      return original ? planMerge(source, original, expected_modified, context) : planCopy(source, context);
    },
  });
};

function planCopy(original: Post, context: AbilityContext): Plan {
  const { hasPassword } = original.details;
  const isUnset = (value: unknown) => ['""', 'null', '[]', '{}'].includes(JSON.stringify(value));
  const fields = pickFields(copiedFields(original), (value) => !isUnset(value));
  return {
    steps: [createStep(original.type, { ...fields, status: 'draft' })],
    delegated: true,
    notes: [
      hasPassword ? "The copy does not have the original's password." : [],
      "Data that plugins keep out of this type's REST API is not copied.",
    ].flat(),
    async result([outcome]) {
      await remember(recordAfter(outcome), original, context);
      return summaryOf(recordAfter(outcome), context);
    },
  };
}

async function planMerge(
  draft: Post,
  original: Post,
  expected: string | undefined,
  context: AbilityContext,
): Promise<Plan> {
  if (
    draft.id === original.id ||
    draft.type.name !== original.type.name ||
    !/^(draft|pending)$/.test(String(draft.fields.status))
  )
    throw invalid('With into, id is a draft, and into is another item of its type');
  const known = await context.site.memory.get(keyOf(draft, original));
  const baseline: Baseline | undefined = known && JSON.parse(known);
  const ofBuilder = [draft, original].flatMap((post) => builderOf(post) ?? []).flatMap(fieldsOfBuilder);
  const fields = pickFields(
    copiedFields(draft),
    (value, field) =>
      field in TEXT_FIELDS ||
      ofBuilder.includes(field) ||
      (field !== 'language' && baseline !== undefined && digestOf(value) !== baseline.draft[field]),
  );
  if (expected !== undefined)
    requireExpected(original, await expectedFrom(Number(original.id), expected, context));
  else if (baseline ? differsFrom(baseline, original, fields) : mayBeNewer(original, draft))
    throw refusal(
      'edit_conflict',
      `The original ${baseline ? 'has' : 'may have'} been changed since the draft was made`,
      'Read it with wp/get-content, bring its changes into the draft, and repeat this with its modified value as expected_modified.',
    );
  return {
    steps: [updateStep(original, fields)],
    delegated: true,
    notes: [`The draft ${draft.id} remains.`],
    async result([outcome]) {
      await remember(draft, recordAfter(outcome), context);
      return summaryOf(recordAfter(outcome), context);
    },
  };
}

/** Plugins change custom fields without a save, so those count only if the draft would overwrite them. */
function differsFrom({ original: earlier }: Baseline, original: Post, sent: JsonObject): boolean {
  return Object.entries(copiedFields(original)).some(
    ([field, value]) =>
      (!isMapMember(field) || field in sent) && digestOf(value) !== (earlier[field] ?? digestOf(value)),
  );
}

/** For a draft that was made elsewhere. Ids only grow, so a revision with a higher one was saved after the draft was made. */
function mayBeNewer({ fields, details }: Post, draft: Post): boolean {
  const { latestRevision, modified } = details;
  return latestRevision ? latestRevision > Number(draft.id) : modified !== fields.date;
}

function remember(draft: Post, original: Post, { site: { memory } }: AbilityContext): Promise<void> {
  const digests = (post: Post) =>
    Object.fromEntries(Object.entries(copiedFields(post)).map(([field, value]) => [field, digestOf(value)]));
  const baseline: Baseline = { draft: digests(draft), original: digests(original) };
  return memory.set(keyOf(draft, original), JSON.stringify(baseline), REMEMBERED_MS);
}

const copiedFields = ({ fields }: Post): JsonObject =>
  pickFields(fields, (_, field) => !NOT_COPIED.includes(field));
const keyOf = (draft: Post, original: Post): string => `copy v1 ${draft.id} of ${original.id}`;
