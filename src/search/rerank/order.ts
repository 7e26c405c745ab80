import type { Ability, Effect } from '../../catalog/ability.js';
import { type Candidate, sortCandidates } from '../candidate.js';
import { type RuleContext, shareOf } from './rules.js';

const DUPLICATE_PENALTY = 0.1;
const EPSILON = 0.001;

/** Several plugins often offer the same thing. Each repeat loses a little, to make room for a different answer. */
export function spreadDuplicates(candidates: Candidate[], { analyser }: RuleContext): void {
  const seen = new Map<string, { first: string; count: number }>();
  for (const candidate of sortCandidates(candidates)) {
    const { name, effect } = candidate.ability;
    const key = `${effect} ${analyser.analyse(candidate.ability).nameKey}`;
    const { first, count } = seen.get(key) ?? { first: name, count: 0 };
    candidate.add('duplicate', -DUPLICATE_PENALTY * Math.min(count, 3), `is much like ${first}`);
    seen.set(key, { first, count: count + 1 });
  }
}

/** A deprecated ability comes after its replacement. */
export function preferReplacements(candidates: Candidate[]): void {
  for (const candidate of candidates) {
    const { deprecated, replacedBy } = candidate.ability.card;
    const successor = deprecated && candidates.find(({ ability }) => ability.name === replacedBy);
    if (successor && successor.score <= candidate.score)
      candidate.add('replaced', successor.score - candidate.score - EPSILON, `is replaced by ${replacedBy}`);
  }
}

/** A destructive ability never leads unless the query asks for it, or nothing else was found. */
export function demoteDestructive(
  candidates: Candidate[],
  verbs: readonly Effect[],
  context: RuleContext,
): void {
  const mayLead = ({ ability }: Candidate) =>
    ability.effect !== 'destructive' || ability.effectBasis === 'risk' || askedFor(ability, verbs, context);
  const leader = sortCandidates(candidates).find(mayLead);
  if (!leader) return;
  const unasked = candidates.slice(0, candidates.indexOf(leader));
  for (const [at, candidate] of unasked.entries()) {
    const amount = leader.score - candidate.score - EPSILON * (at + 1);
    candidate.add('unasked', amount, 'is destructive, and the query does not ask for that');
  }
  sortCandidates(candidates);
}

function askedFor(
  ability: Ability,
  verbs: readonly Effect[],
  { analyser, terms, intent }: RuleContext,
): boolean {
  if (intent === 'read') return false;
  if (verbs.includes('destructive')) return true;
  const { verb, nameTerms } = analyser.analyse(ability);
  if (verb === 'destructive') return false;
  // A risky install or update has no word of destruction to look for, so the query must name the action: in
  // the words of its name, or with a whole phrase from its keywords.
  const phrases = ability.card.keywords
    .map((keyword) => analyser.terms(keyword))
    .filter(({ length }) => length > 1);
  return (
    shareOf(nameTerms, terms) > (intent ? 0.3 : 0.6) || phrases.some((phrase) => shareOf(phrase, terms) >= 1)
  );
}
