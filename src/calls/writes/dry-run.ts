import { excerptsByField } from '../../util/excerpts.js';
import type { JsonObject } from '../../util/json.js';
import { type ChangeStep, fieldChangesOf, isReversible } from '../../writes/change.js';
import type { Call, PipelineStep } from '../call.js';
import { cautionsOf } from '../confirmation/cautions.js';
import { needsConfirmation, needsPerson } from '../confirmation/confirmations.js';

/** Answers a dry run with what the call would do. No write is sent, nobody is asked, and no budget is spent. */
export const answerDryRun: PipelineStep = async (call, next) => {
  const { request, ability, site, settings, entry, warnings } = call;
  if (!request.dryRun || !call.write) return next(call);
  entry.describe({ isDryRun: true });
  const value = {
    dry_run: true,
    ...(await whatWouldHappen(call)),
    needs_confirmation: needsConfirmation(ability, settings) || needsPerson(call) || undefined,
  };
  return { ability, site, value, warnings: [...warnings] };
};

async function whatWouldHappen({ preview, items, input }: Call): Promise<JsonObject> {
  const { steps = [], notes = [] } = preview ?? {};
  if (items.every(({ prepared }) => 'send' in prepared))
    return {
      would_send: items.length === 1 ? (input ?? {}) : items.length,
      note: ['The input is valid.', ...cautionsOf(preview)].join(' '),
    };
  return {
    total: steps.length,
    note: notes.join(' ') || undefined,
    items: await Promise.all(steps.map(describeStep)),
  };
}

async function describeStep(step: ChangeStep): Promise<JsonObject> {
  const { action, kind, id, title, notes = [], losses, irreversible } = step;
  return {
    action,
    kind,
    id,
    title,
    changes: await excerptsByField(fieldChangesOf(step)),
    loses: losses?.join(' '),
    note: notes.filter((note) => note !== irreversible).join(' ') || undefined,
    cannot_undo: isReversible(step) ? undefined : irreversible,
  };
}
