import type { Ability, Effect } from '../../catalog/ability.js';
import type { Signals } from '../../catalog/signals.js';
import type { Candidate } from '../candidate.js';
import type { Analyser, Analysis } from '../lexical/analyser.js';
import type { Concept } from '../lexical/concepts.js';
import type { Coverage } from '../lexical/coverage.js';
import { isBareRoute } from './derived.js';

export interface RuleContext {
  readonly intent: Effect | undefined;
  /** What the query's verb acts on. */
  readonly object: Concept | undefined;
  coverage(analysis: Analysis): Coverage;
  /** Every term that stands for a word of the query, with how closely. */
  readonly terms: ReadonlyMap<string, number>;
  readonly signals: Signals;
  readonly analyser: Analyser;
}

interface Rule {
  readonly stage: string;
  readonly weight: number;
  readonly why: string;
  /** How far the rule applies, from 0 to 1. */
  measure(ability: Ability, context: RuleContext): number | boolean | undefined;
}

const RECENT_CALLS = 5;

const RULES: readonly Rule[] = [
  {
    stage: 'coverage',
    weight: 1.6,
    why: 'is about much of what the query says',
    measure: (ability, { analyser, coverage }) => coverage(analyser.analyse(ability)).prominence,
  },
  {
    stage: 'name',
    weight: 0.22,
    why: 'the query covers its name',
    measure: (ability, { analyser, terms }) => shareOf(analyser.analyse(ability).nameTerms, terms) > 0.69,
  },
  {
    stage: 'object',
    weight: 0.35,
    why: 'acts on the same thing as the query',
    measure: (ability, { analyser, object }) => object?.terms.get(analyser.analyse(ability).object ?? ''),
  },
  {
    stage: 'effect',
    weight: -0.5,
    why: 'its effect is not what the verb asks for',
    measure: contradictsIntent,
  },
  {
    stage: 'derived',
    weight: -0.3,
    why: 'is derived from a route, and a registered ability is usually the better one',
    measure: isBareRoute,
  },
  {
    stage: 'narrower',
    weight: -0.5,
    why: 'is derived from a route for something that the query does not name',
    measure: (ability, { analyser, terms }) =>
      isBareRoute(ability) && 1 - shareOf(analyser.analyse(ability).nameTerms.slice(1), terms),
  },
  { stage: 'deprecated', weight: -0.7, why: 'is deprecated', measure: ({ card }) => card.deprecated },
  {
    stage: 'avoid_when',
    weight: -0.8,
    why: 'its author advises against it for this',
    measure: advisedAgainst,
  },
  {
    stage: 'recent',
    weight: 0.08,
    why: 'is from a plugin that this session has just used',
    measure: ({ namespace }, { signals }) =>
      signals.recent?.slice(0, RECENT_CALLS).some((name) => name.startsWith(`${namespace}/`)),
  },
  { stage: 'follows', weight: 0.2, why: 'is often run after the last call', measure: followsLastCall },
  {
    stage: 'refused',
    weight: -0.4,
    why: 'was lately refused to this user',
    measure: (ability, { signals }) => signals.refused?.(ability),
  },
  {
    stage: 'health',
    weight: -0.4,
    why: 'has been failing',
    measure: (ability, { signals }) => signals.failureRate?.(ability),
  },
  {
    stage: 'cost',
    weight: -0.1,
    why: 'costs more than usual',
    measure: (ability, { signals }) => 1 - 1 / Math.max(1, signals.cost?.(ability) ?? 1),
  },
];

export function applyRules(candidates: readonly Candidate[], context: RuleContext): void {
  for (const candidate of candidates) {
    for (const { stage, weight, why, measure } of RULES)
      candidate.add(stage, weight * (Number(measure(candidate.ability, context)) || 0), why);
  }
}

export function shareOf(wanted: readonly string[], terms: ReadonlyMap<string, number>): number {
  return wanted.reduce((sum, term) => sum + (terms.get(term) ?? 0), 0) / (wanted.length || 1);
}

/** Authors mark a risky update as destructive, or mark nothing, so the verb in a name often says more. */
function contradictsIntent(ability: Ability, { intent, analyser }: RuleContext): boolean {
  const declared = ability.effectBasis === 'unproven' ? undefined : ability.effect;
  const { verb } = analyser.analyse(ability);
  const known = [verb, ...(verb && declared === 'destructive' ? [] : [declared])].filter(Boolean);
  return intent !== undefined && known.length > 0 && !known.includes(intent);
}

/** Advice repeats the ability's own subject, so only its other words tell whether it applies. */
function advisedAgainst(ability: Ability, { analyser, terms }: RuleContext): number {
  if (ability.card.avoidWhen.length === 0) return 0;
  const { nameTerms } = analyser.analyse(ability);
  const shares = ability.card.avoidWhen.map((line) => {
    const [situation = ''] = line.split(/[;(—]|[.,:] +(?:use|call|prefer|see)\b/i);
    const distinctive = analyser.terms(situation).filter((term) => !nameTerms.includes(term));
    return Math.min(1, 2 * shareOf(distinctive, terms));
  });
  return Math.max(0, ...shares);
}

function followsLastCall({ name }: Ability, { signals }: RuleContext): number {
  const last = signals.recent?.[0];
  const followers = last === undefined ? undefined : signals.followers?.(last);
  const count = followers?.get(name);
  // The extra 1 keeps a single sighting from counting as certainty.
  return followers && count ? count / [...followers.values()].reduce((sum, each) => sum + each, 1) : 0;
}
