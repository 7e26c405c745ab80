import type { Effect } from '../../catalog/ability.js';
import { revealHidden } from '../../util/text.js';
import { describeTarget, type Target, targetOf } from '../../writes/change.js';
import { diffOfSteps } from '../../writes/describe.js';
import { redact } from '../audit/redact.js';
import type { Call } from '../call.js';
import { MAX_ITEMS } from '../items.js';
import { cautionsOf } from './cautions.js';

/** What a person is shown before they approve a call. */
export interface Review {
  readonly site: string;
  readonly user: string | undefined;
  readonly ability: string;
  readonly label: string;
  readonly effect: Effect;
  /** Exactly as it will be sent, but for secrets. */
  readonly input: unknown;
  /** Empty where the ability makes no plan. Calls that have waited since an earlier release lack these two. */
  readonly targets?: readonly Target[];
  /** What else to know first, such as that it cannot be undone. */
  readonly notes?: readonly string[];
  /** What the call would change, as a unified diff. Empty where the source cannot tell. */
  readonly diff: string;
}

export function reviewOf({ site, view, ability, input, request, preview }: Call): Review {
  const schema = request.inputs ? { items: ability.inputSchema } : ability.inputSchema;
  const { value, scrub } = redact(input, schema, { keepTexts: true });
  const targets = preview?.steps.filter(({ action }) => action !== 'run') ?? [];
  return {
    site: site.address,
    user: view.snapshot.facts.user?.login,
    ability: ability.name,
    label: ability.label,
    effect: ability.effect,
    input: value,
    targets: targets.map(targetOf),
    notes: [...(preview?.approvals ?? []), ...cautionsOf(preview)],
    diff: scrub(diffOfSteps(targets.slice(0, MAX_ITEMS))),
  };
}

/** Plain text, in which nothing is invisible. Past `maxLength`, the input and the diff say how much is left out. */
export function formatReview(review: Review, maxLength = Number.POSITIVE_INFINITY): string {
  const { site, user, ability, label, effect, input, targets = [], notes = [], diff } = review;
  const section = (title: string, text: string) => {
    const rest = text.length - maxLength;
    return `${title}:\n${rest > 0 ? `${text.slice(0, maxLength)}\n[${rest} more characters are not shown]` : text}`;
  };
  const parts = [
    `Run ${ability} (${JSON.stringify(label)}, ${effect}) on ${site}${user ? ` as ${user}` : ''}?`,
    notes.length > 0 && section('Note', notes.join('\n')),
    targets.length > 0 &&
      section(
        'Targets',
        targets.map((target) => [describeTarget(target), target.link ?? []].flat().join(' ')).join('\n'),
      ),
    input === undefined ? 'It has no input.' : section('Input', formatInput(input)),
    diff && section('Changes', diff),
  ];
  return revealHidden(parts.filter(Boolean).join('\n\n'));
}

/** The items of a batch get a line each. */
function formatInput(input: unknown): string {
  return Array.isArray(input)
    ? input.map((item) => JSON.stringify(item)).join('\n')
    : JSON.stringify(input, null, 2);
}
