import type { Effect } from '../../catalog/ability.js';
import { unifiedDiff } from '../../util/diff.js';
import { messageOf } from '../../util/errors.js';
import { revealHidden } from '../../util/text.js';
import { redact } from '../audit/redact.js';
import type { Call } from '../call.js';

/** What a person is shown before they approve a call. */
export interface Review {
  readonly site: string;
  readonly user: string | undefined;
  readonly ability: string;
  readonly label: string;
  readonly effect: Effect;
  /** Exactly as it will be sent, but for secrets. */
  readonly input: unknown;
  /** What the call would change, as a unified diff. Empty where the source cannot tell. */
  readonly diff: string;
}

export async function reviewOf({ site, view, ability, input, prepared, context }: Call): Promise<Review> {
  const diff = await Promise.resolve(prepared.preview?.(context.signal))
    .then((changes = []) => unifiedDiff(changes))
    .catch((error) => `The present state could not be read: ${messageOf(error)}`);
  const { value, scrub } = redact(input, ability.inputSchema, { keepTexts: true });
  return {
    site: site.address,
    user: view.snapshot.facts.user?.login,
    ability: ability.name,
    label: ability.label,
    effect: ability.effect,
    input: value,
    diff: scrub(diff),
  };
}

/** Plain text, in which nothing is invisible. Past `maxLength`, the input and the diff say how much is left out. */
export function formatReview(review: Review, maxLength = Number.POSITIVE_INFINITY): string {
  const { site, user, ability, label, effect, input, diff } = review;
  const section = (title: string, text: string) => {
    const rest = text.length - maxLength;
    return `${title}:\n${rest > 0 ? `${text.slice(0, maxLength)}\n[${rest} more characters are not shown]` : text}`;
  };
  const parts = [
    `Run ${ability} (${JSON.stringify(label)}, ${effect}) on ${site}${user ? ` as ${user}` : ''}?`,
    input === undefined ? 'It has no input.' : section('Input', JSON.stringify(input, null, 2)),
    diff && section('Changes', diff),
  ];
  return revealHidden(parts.filter(Boolean).join('\n\n'));
}
