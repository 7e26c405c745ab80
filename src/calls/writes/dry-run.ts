import type { PreviewTarget } from '../../plans/preview.js';
import { excerptsByField } from '../../util/excerpts.js';
import type { JsonObject } from '../../util/json.js';
import type { Call, Step } from '../call.js';
import { needsConfirmation, needsPerson } from '../confirmation/confirmations.js';
import { NO_PLAN } from './change-steps.js';

/** Answers a dry run with what the call would do. No write is sent, nobody is asked, and no budget is spent. */
export const answerDryRun: Step = async (call, next) => {
  const { request, ability, site, settings, entry, warnings } = call;
  if (!request.dryRun || (ability.effect === 'read' && !call.write)) return next(call);
  entry.describe({ isDryRun: true });
  const value = {
    dry_run: true,
    ...(await whatWouldHappen(call)),
    needs_confirmation: needsConfirmation(ability, settings) || needsPerson(call) || undefined,
  };
  return { ability, site, value, warnings: [...warnings] };
};

async function whatWouldHappen({ preview, items, input }: Call): Promise<JsonObject> {
  if (!preview)
    return {
      would_send: items.length === 1 ? (input ?? {}) : items.length,
      note: `The input is valid. ${NO_PLAN}`,
    };
  const { targets, notes } = preview;
  return {
    total: targets.length,
    note: notes.join(' ') || undefined,
    items: await Promise.all(targets.map(describeTarget)),
  };
}

async function describeTarget({
  action,
  kind,
  id,
  title,
  changes,
  notes = [],
  irreversible,
}: PreviewTarget): Promise<JsonObject> {
  return {
    action,
    kind,
    id,
    title,
    changes: await excerptsByField(changes),
    note: notes.filter((note) => note !== irreversible).join(' ') || undefined,
    cannot_undo: irreversible,
  };
}
