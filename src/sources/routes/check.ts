import { refundsByStatus } from '../../catalog/risk.js';
import { AdapterError } from '../../util/errors.js';
import type { JsonObject } from '../../util/json.js';
import type { AbilityContext } from '../../writes/context.js';
import type { PlannedStep } from '../../writes/plan.js';
import type { Remarks } from '../../writes/record-type.js';
import { behaviourOf, type KnownRoute } from './behaviour.js';
import { hasAll, hasAny } from './packed/conditions.js';
import { applyGuards } from './packed/guards.js';
import { placeholderNotes } from './packed/placeholders.js';
import { postTextRequest } from './packed/post-text.js';

type Update = PlannedStep<JsonObject>;

/** Refuses an update that is known to lose data, and names the losses that can be seen coming. */
export async function checkUpdate(
  known: KnownRoute,
  step: Update,
  context: AbilityContext,
): Promise<Remarks> {
  const { before, fields } = step;
  if ('status' in fields && [before?.fields.status, fields.status].includes('trash'))
    throw trashByStatus(context);
  const remarks = applyGuards(known, fields, before?.details ?? {});
  const unseen = unseenEffects(known, step);
  const guarded = { ...remarks, ...unseen, notes: [...(remarks.notes ?? []), ...(unseen.notes ?? [])] };
  const losses = [...(guarded.losses ?? []), ...(await behaviourOf(known).losses(step, context))];
  if (refundsByStatus(fields))
    return {
      ...guarded,
      losses,
      irreversible: 'Setting the status back would not take the refund back.',
      outsideDatabase: true,
    };

  const sent = Object.keys(fields);
  const isKept = (name: string) => before && name in before.fields && !before.readOnly?.includes(name);
  const unkept = `The route does not give ${sent.join(', ')} in a form that can be put back.`;
  return {
    ...guarded,
    losses,
    irreversible: guarded.irreversible ?? (sent.some(isKept) ? undefined : unkept),
  };
}

/** What the pack knows of this update that reading the record back would not show. */
function unseenEffects(known: KnownRoute, step: Update): Remarks {
  const { before, fields, undoes } = step;
  if (undoes) return {};
  const possible = postTextRequest(known, step) ? [] : (known.rules.record?.hidden_writes ?? []);
  const hidden = possible.filter(
    ({ given, stored, unless = {} }) =>
      (!given || hasAny(fields, given)) &&
      hasAll(before?.details, stored) &&
      !hasAny(before?.details, unless),
  );
  const earlier = before?.fields ?? {};
  return {
    notes: [
      ...hidden.flatMap(({ note }) => note ?? []),
      ...placeholderNotes(known, earlier, { ...earlier, ...fields }),
    ],
    lasting: hidden.map(({ undo_note }) => undo_note).join(' ') || undefined,
  };
}

/** A status alone neither trashes nor restores what belongs to an item, such as its variants or its comments. */
function trashByStatus({ site: { adminUrl, companion } }: AbilityContext): AdapterError {
  const toRestore = companion.includes('posts')
    ? 'To restore it, give wp/update-content its id and a status.'
    : `If its list in ${adminUrl} has a trash, a person can restore it there.`;
  return new AdapterError(
    'restore_needs_wp_admin',
    'An update cannot move an item into or out of the trash. Nothing was sent.',
    {
      hint: `To trash it, use the ability that deletes. ${toRestore}`,
    },
  );
}
