import { asObject, asStrings, type JsonObject, pickFields } from '../../../src/util/json.js';
import type { WriteContext } from '../../../src/writes/context.js';
import { changesNothing, isTrashing, type PlannedStep } from '../../../src/writes/plan.js';
import { StalePlanError } from '../../../src/writes/reread.js';
import { linkTranslation } from '../../languages/inputs.js';
import { wouldBeFiltered } from '../../markup/html-filter.js';
import { COMPANION_ROUTE, hasCompanion } from '../../support/companion.js';
import { advise, hasCode } from '../../support/rest.js';
import { slugsOf } from '../../support/site-model.js';
import { isPluginField } from './plugin-fields.js';
import { fetchPost, type PostQuery } from './read.js';
import { gatherMaps, isMapMember, type Post, type PostDetails, TEXT_FIELDS } from './record.js';
import { savePluginFields } from './save-plugin-fields.js';

export const isPublic = (status: unknown): boolean => status === 'publish' || status === 'future';

/**
 * WordPress saves meta after the post, and keeps the post if the meta is refused. So a new post gets its id first,
 * and nothing is made public until all else has been stored.
 */
export function postStages({ action, fields }: PlannedStep<PostDetails>): JsonObject[] {
  const late = pickFields(fields, (_, field) => isMapMember(field) || field === 'translation_of');
  if (Object.keys(late).length === 0) return [fields];
  const { status, date } = fields;
  const publishing = isPublic(status) ? [date === undefined ? { status } : { status, date }] : [];
  const added = pickFields(fields, (_, field) => isPluginField(field));
  const others = pickFields(fields, (_, field) => ![added, ...publishing].some((stage) => field in stage));
  const meta = pickFields(others, (_, field) => field in late);
  const stages =
    action === 'update'
      ? [added, others]
      : [{ status: 'draft', ...pickFields(others, (_, field) => !(field in late)) }, meta, added];
  return [...stages, ...publishing].filter((stage) => Object.keys(stage).length > 0);
}

/** Sends one save, and gives the post as WordPress answered. After a delete it gives nothing. */
export async function savePost(
  step: PlannedStep<PostDetails>,
  query: PostQuery,
  context: WriteContext,
): Promise<unknown> {
  const { action, id, before, fields } = step;
  const isTrashed = isTrashing(step);
  if (id !== undefined && 'translation_of' in fields) {
    const { translation_of, ...others } = fields;
    await linkTranslation(id, translation_of, context);
    return Object.keys(others).length > 0
      ? savePost({ ...step, fields: others }, query, context)
      : fetchPost(id, query, context);
  }
  if (before && Object.keys(fields).some(isPluginField))
    return saveWithPluginFields(step, before, query, context);
  if (action === 'update' && !isTrashed && hasCompanion(context, 'posts'))
    return saveWithCompanion(step, query, context);

  const { route: collection } = before?.details.postType ?? query.types[0] ?? {};
  const route = id === undefined ? String(collection) : `${collection}/${id}`;
  const save = async ({ language, ...body }: JsonObject, _fields = query.fields.join()) =>
    (await context.batch({ route, method: 'POST', query: { _fields, ...languageQuery(step, query) }, body }))
      .body;
  const remove = async (force: boolean) =>
    (await context.batch({ route, method: 'DELETE', query: { force, _fields: query.fields.join() } })).body;

  if (action === 'delete') return remove(true).then(() => undefined);
  if (isTrashed) {
    const others = pickFields(fields, (_, field) => field !== 'status' && field !== 'slug');
    if (Object.keys(others).length > 0) await save(gatherMaps(others), 'id');
    const hint = 'This site has no trash. Set its status to draft, or delete it for good with force.';
    return remove(false).catch(advise(/^rest_trash_not_supported$/, hint));
  }
  // WordPress makes a revision of what is saved, not of what it replaces, so a first edit would leave none.
  // That takes a second save, which many items pay only for their content. Undo covers the rest.
  const revised = context.isBulk ? ['content'] : Object.keys(TEXT_FIELDS);
  const keepsRevision = before?.details.revisions === 0 && revised.some((field) => field in fields);
  const revision = keepsRevision ? save({}, 'id').catch(() => {}) : undefined;
  const [after] = await Promise.all([save(gatherMaps(fields)), revision]);
  return after;
}

/** In a batch, a create that names no language would get that of the one before it. A child takes its parent's. */
function languageQuery({ action, fields }: PlannedStep, { languages }: PostQuery): JsonObject {
  const usual = fields.parent ? undefined : languages?.all.find(({ isDefault }) => isDefault)?.code;
  return languages && action === 'create' ? { [languages.parameter]: fields.language ?? usual } : {};
}

/** A step that is taken back has not been split into stages, and so may have other fields too. */
async function saveWithPluginFields(
  step: PlannedStep<PostDetails>,
  { details }: Post,
  query: PostQuery,
  context: WriteContext,
): Promise<unknown> {
  const only = (isAdded: boolean) => ({
    ...step,
    fields: pickFields(step.fields, (_, field) => isPluginField(field) === isAdded),
  });
  if (!changesNothing(only(false))) await savePost(only(false), query, context);
  return savePluginFields(only(true), details.postType, query.fields, context);
}

async function saveWithCompanion(
  step: PlannedStep<PostDetails>,
  query: PostQuery,
  context: WriteContext,
): Promise<unknown> {
  const { id, before, fields } = step;
  const body = {
    fields: gatherMaps(fields),
    types: slugsOf(query.types).join(),
    read: query.fields.join(),
    version: before?.details.version,
  };
  try {
    return asObject(
      (await context.batch({ route: `${COMPANION_ROUTE}/posts/${id}`, method: 'POST', body })).body,
    ).after;
  } catch (error) {
    if (hasCode(error, /^(edit_conflict|post_locked)$/)) throw new StalePlanError(error.code, error.message);
    if (!hasCode(error, /^content_would_be_lost$/)) throw error;
    const { field, removed } = asObject(error.details.data);
    throw wouldBeFiltered(String(field ?? 'text'), asStrings(removed));
  }
}
