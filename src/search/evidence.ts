import type { Candidate } from './candidate.js';
import type { Concept } from './lexical/concepts.js';
import type { Route } from './semantic/routes.js';
import type { CandidateEvidence, Evidence } from './types.js';

const MOST_GROUPS = 20;

export interface Findings {
  readonly query: string;
  readonly concepts: readonly Concept[];
  readonly intent: string | undefined;
  readonly routes: readonly Route[] | undefined;
  readonly confidence: number;
  readonly candidates: readonly Candidate[];
}

export function evidenceOf({ query, concepts, intent, routes, confidence, candidates }: Findings): Evidence {
  const groups = routes?.map(({ name }) => name) ?? candidates.flatMap(({ ability }) => ability.groups);
  return {
    query,
    terms: concepts.map(({ word, terms }) => ({ word, alternatives: [...terms.keys()] })),
    intent: intent ?? 'unknown',
    routing: { narrowed: routes !== undefined, groups: [...new Set(groups)].slice(0, MOST_GROUPS) },
    confidence: round(confidence),
    candidates: candidates.map(describe),
  };
}

function describe({ ability, score, stages, why }: Candidate): CandidateEvidence {
  const rounded = Object.entries(stages).map(([stage, amount]) => [stage, round(amount)]);
  return { name: ability.name, score: round(score), stages: Object.fromEntries(rounded), why };
}

function round(value: number): number {
  // Adding 0 turns -0, which JSON cannot carry, into 0.
  return Math.round(value * 1000) / 1000 + 0;
}
