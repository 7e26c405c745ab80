import type { Effect } from '../../catalog/ability.js';
import { revealHidden } from '../../util/text.js';
import { describeTarget, type Target, targetOf } from '../../writes/change.js';
import { diffOfSteps } from '../../writes/describe.js';
import { redact } from '../audit/redact.js';
import type { Call } from '../call.js';
import { MAX_ITEMS } from '../items.js';
import { remarksOf } from './cautions.js';
import { headlineOf } from './headline.js';

/** What a person is shown before they approve a call. */
export interface Review {
  readonly site: string;
  readonly user: string | undefined;
  readonly ability: string;
  readonly label: string;
  readonly effect: Effect;
  /** What it does, what is lost, and whether it can be undone. Calls that have waited since an earlier release lack it. */
  readonly headline?: readonly string[];
  /** Exactly as it will be sent, but for secrets. */
  readonly input: unknown;
  /** Empty where the ability makes no plan. Calls that have waited since an earlier release lack these two. */
  readonly targets?: readonly Target[];
  /** What else to know first, such as that it cannot be undone. */
  readonly notes?: readonly string[];
  /** Those of the notes that are the reason why only a person can approve, such as the code that it installs. */
  readonly approvals?: readonly string[] | undefined;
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
    headline: headlineOf(ability.label, request.inputs ? (value as unknown[]) : [value], preview).map(scrub),
    input: value,
    targets: targets.map(targetOf),
    notes: [...(preview?.approvals ?? []), ...remarksOf(preview)],
    approvals: preview?.approvals,
    diff: scrub(diffOfSteps(targets.slice(0, MAX_ITEMS))),
  };
}

/** The whole review as plain text, in which nothing is invisible. */
export function formatReview(review: Review): string {
  const { headline = [], input, targets = [], diff } = review;
  const section = (title: string, lines: readonly string[]) =>
    lines.length > 0 && `${title}:\n${lines.join('\n')}`;
  const parts = [
    headline.join('\n'),
    formatCall(review),
    section('Note', remainingNotes(review)),
    section(
      'Targets',
      targets.map((target) => [describeTarget(target), target.link ?? []].flat().join(' ')),
    ),
    input === undefined ? 'It has no input.' : section('Input', [formatInput(input)]),
    diff && section('Changes', [diff]),
  ];
  return revealHidden(parts.filter(Boolean).join('\n\n'));
}

export function formatCall({ site, user, ability, effect }: Review): string {
  return `Run ${ability} (${effect}) on ${site}${user ? ` as ${user}` : ''}?`;
}

/** The notes that the headline does not hold in full. */
export function remainingNotes({ headline = [], notes = [] }: Review): string[] {
  return notes.filter((note) => !headline.some((line) => line.includes(note)));
}

/** The items of a batch get a line each. */
function formatInput(input: unknown): string {
  return Array.isArray(input)
    ? input.map((item) => JSON.stringify(item)).join('\n')
    : JSON.stringify(input, null, 2);
}
