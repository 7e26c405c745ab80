import * as z from 'zod';
import { QuestionForPerson } from '../../calls/confirmation/confirmations.js';
import { progressAmong } from '../../history/describe.js';
import { withNames } from '../../history/names.js';
import { AdapterError } from '../../util/errors.js';
import { asObject, asStrings } from '../../util/json.js';
import { summarizeChange, targetOf, UNDO_ABILITY } from '../../writes/change.js';
import { diffOfSteps } from '../../writes/describe.js';
import { CLIENT, endpoint, viewpoint } from './endpoint.js';

const TARGETS_SHOWN = 5;
const MOST_STEPS_SHOWN = 500;

/** Every caller's changes that mention `q`, newest first. */
export const changes = endpoint(
  { site: viewpoint.site, q: z.string().optional() },
  async (workbench, { site, q = '' }) => {
    const log = workbench.changeLog(workbench.session().site(site));
    const all = await log.list();
    const found = await log.filter(all, q);
    const [edits, notes] = await Promise.all([log.edits(found), log.undoNotes()]);
    const progressOf = progressAmong(all);
    return {
      changes: found.map((change) => {
        const { id, time, user, client, ability, effects = [] } = change;
        const { changed, irreversible, undoable, state } = summarizeChange(change);
        return {
          id,
          time,
          user,
          client,
          ability,
          effects,
          edits: edits.get(id) ?? [],
          targets: changed.slice(0, TARGETS_SHOWN).map(targetOf),
          moreTargets: Math.max(0, changed.length - TARGETS_SHOWN),
          irreversible,
          undoable,
          notUndone: (state !== 'undone' && notes.get(id)) || [],
          ...progressOf(change),
        };
      }),
    };
  },
);

export const changeSteps = endpoint({ site: viewpoint.site, id: z.string() }, async (workbench, input) => {
  const site = workbench.session().site(input.site);
  const change = await workbench.changeLog(site).history.read(input.id);
  const isRunning = summarizeChange(change).state === 'running';
  return {
    total: change.steps.length,
    steps: (await withNames(change.steps.slice(0, MOST_STEPS_SHOWN), site)).map((step) => ({
      ...targetOf(step),
      status: isRunning && step.status === 'unknown' ? 'running' : step.status,
      remark: step.error ?? (step.recorded || isRunning ? undefined : step.irreversible),
      diff: diffOfSteps([step]),
    })),
  };
});

/** An undo that needs confirmation comes back as a question, and is then repeated with the answer. */
export const undoChange = endpoint(
  {
    site: viewpoint.site,
    id: z.string(),
    answer: z.object({ ticket: z.string(), accepted: z.boolean() }).optional(),
  },
  async (workbench, { id, answer, ...input }) => {
    const session = workbench.session();
    const site = session.site(input.site);
    const log = workbench.changeLog(site);
    const request = { name: UNDO_ABILITY, input: { change: id }, site: site.name };
    const context = { client: CLIENT, canAsk: true, isOperator: true, answer };
    let left: string[];
    try {
      left = asStrings(asObject((await session.runCall(request, context)).value).not_undone);
    } catch (error) {
      if (error instanceof QuestionForPerson)
        return { question: { review: error.review, ticket: error.ticket } };
      if (!(error instanceof AdapterError && error.code === 'nothing_to_undo')) throw error;
      left = asStrings([error.message, error.hint]);
    }
    await log.keepUndoNote(id, left);
    return { left };
  },
);
