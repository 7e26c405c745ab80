import * as z from 'zod';
import { QuestionForPerson } from '../../calls/confirmation/confirmations.js';
import { asObject, asStrings } from '../../util/json.js';
import { describeCounts, summarizeChange, targetOf, UNDO_ABILITY } from '../../writes/change.js';
import { diffOfSteps } from '../../writes/describe.js';
import type { Workbench } from '../workbench.js';
import { CLIENT, endpoint, viewpoint } from './endpoint.js';

const TARGETS_SHOWN = 5;
const MOST_STEPS_SHOWN = 500;

function historyOf(workbench: Workbench, site: string | undefined) {
  return workbench.adapter.services.journal.history(
    workbench.session(undefined).site(site).address,
    undefined,
  );
}

/** Every caller's, newest first. */
export const changes = endpoint({ site: viewpoint.site }, async (workbench, { site }) => ({
  changes: (await historyOf(workbench, site).list()).map((change) => {
    const { id, time, user, client, ability } = change;
    const summary = summarizeChange(change);
    return {
      id,
      time,
      user,
      client,
      ability,
      targets: summary.changed.slice(0, TARGETS_SHOWN).map(targetOf),
      irreversible: summary.irreversible,
      undoable: summary.undoable,
      state: summary.state,
      counts: describeCounts(summary),
    };
  }),
}));

export const changeSteps = endpoint(
  { site: viewpoint.site, id: z.string() },
  async (workbench, { site, id }) => {
    const { steps } = await historyOf(workbench, site).read(id);
    return {
      total: steps.length,
      steps: steps.slice(0, MOST_STEPS_SHOWN).map((step) => ({
        ...targetOf(step),
        status: step.status,
        remark: step.error ?? step.irreversible,
        diff: diffOfSteps([step]),
      })),
    };
  },
);

/** An undo that needs confirmation comes back as a question, and is then repeated with the answer. */
export const undoChange = endpoint(
  {
    ...viewpoint,
    id: z.string(),
    answer: z.object({ ticket: z.string(), accepted: z.boolean() }).optional(),
  },
  async (workbench, { profile, site, id, answer }) => {
    const session = workbench.session(profile);
    const request = { name: UNDO_ABILITY, input: { change: id }, site: session.site(site).name };
    try {
      const { value } = await session.runCall(request, {
        client: CLIENT,
        canAsk: true,
        isOperator: true,
        answer,
      });
      return { left: asStrings(asObject(value).not_undone) };
    } catch (error) {
      if (!(error instanceof QuestionForPerson)) throw error;
      return { question: { review: error.review, ticket: error.ticket } };
    }
  },
);
