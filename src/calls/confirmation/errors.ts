import { AdapterError } from '../../util/errors.js';
import { holdsSecret } from '../../util/secrets/names.js';
import { clip } from '../../util/text.js';
import { type ChangeStep, describeTarget, fieldChangesOf } from '../../writes/change.js';
import type { Preview } from '../../writes/preview.js';
import type { Call } from '../call.js';
import { cautionsOf } from './cautions.js';

const TARGETS_NAMED = 3;
const VALUES_NAMED = 3;
const MAX_VALUE_LENGTH = 60;
const MAX_CAUTIONS_LENGTH = 600;

const howToApprove = (id: string) =>
  `run \`wp-abilities approve ${id}\` at a terminal, or approve it in the console. Then repeat the same call.`;

/** With `id`, the no came from a client, which may have given it without showing the question. */
export function declined({ ability }: Call, id?: string): AdapterError {
  const unseen = id ? ` If they saw no question and want this, they can ${howToApprove(id)}` : '';
  return new AdapterError(
    'confirmation_declined',
    `The person did not approve ${ability.name}. Nothing was sent.`,
    {
      hint: `Do not repeat it unless they ask you to.${unseen}`,
      details: id ? { approval: id } : {},
    },
  );
}

export function unconfirmed({ ability, request, preview }: Call, ticket: string): AdapterError {
  const stale =
    request.confirm === undefined
      ? ''
      : ' The _confirm value given is used up, expired or for another call, or what it covered has changed.';
  return new AdapterError(
    'confirmation_required',
    `${ability.name} needs confirmation. Nothing was sent.${stale}`,
    {
      hint: 'If the user wants this, repeat the same call with _confirm set to the confirm value.',
      details: { confirm: ticket, plan: summaryOf(preview) },
    },
  );
}

export function unapproved({ ability, preview }: Call, id: string, reason?: string): AdapterError {
  const message = `A person must approve ${ability.name}. Nothing was sent.${reason ? ` ${reason}` : ''}`;
  return new AdapterError('confirmation_required', message, {
    hint: `Ask them to ${howToApprove(id)}`,
    details: { approval: id, plan: summaryOf(preview) },
  });
}

/** What the agent should tell the user before it asks. */
function summaryOf(preview: Preview | undefined): string {
  const targets = preview?.steps ?? [];
  const named = targets.slice(0, TARGETS_NAMED).map(describeWithChanges).join(', ');
  const more = targets.length > TARGETS_NAMED ? ` and ${targets.length - TARGETS_NAMED} more` : '';
  const what =
    targets[0]?.action !== 'run' && (named ? `It would ${named}${more}.` : 'It would change nothing.');
  return [what, clip(cautionsOf(preview).join(' '), MAX_CAUTIONS_LENGTH)].filter(Boolean).join(' ');
}

const scalarsIn = (value: unknown): unknown[] =>
  [value].flat().filter((each) => ['string', 'number', 'boolean'].includes(typeof each));

/** Short new values, such as a role, are what the user must hear of. */
function describeWithChanges(target: ChangeStep): string {
  const values = (target.action === 'trash' ? [] : fieldChangesOf(target))
    .filter(({ field, after }) => !holdsSecret(field, after) && scalarsIn(after).length > 0)
    .map(({ field, after }) => `${field}: ${scalarsIn(after).join(', ')}`)
    .filter(({ length }) => length <= MAX_VALUE_LENGTH);
  return `${describeTarget(target)}${values.length > 0 ? ` (${values.slice(0, VALUES_NAMED).join('; ')})` : ''}`;
}
