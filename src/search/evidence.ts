import type { Candidate } from './candidate.js';
import type { Concept } from './lexical/concepts.js';
import type { Cluster } from './semantic/clusters.js';
import type { CandidateEvidence, Evidence } from './types.js';

const MOST_GROUPS = 20;

interface Findings extends Pick<Evidence, 'query' | 'features' | 'confidence'> {
  readonly concepts: readonly Concept[];
  readonly intent: string | undefined;
  readonly clusters: readonly Cluster[] | undefined;
}

export function evidenceOf(candidates: readonly Candidate[], findings: Findings): Evidence {
  const { query, concepts, intent, clusters, features, confidence } = findings;
  const groups = clusters?.map(({ name }) => name) ?? candidates.flatMap(({ ability }) => ability.groups);
  return {
    query,
    terms: concepts.map(({ word, terms }) => ({ word, alternatives: [...terms.keys()] })),
    intent: intent ?? 'unknown',
    routing: { narrowed: clusters !== undefined, groups: [...new Set(groups)].slice(0, MOST_GROUPS) },
    confidence: round(confidence),
    features: roundAll(features),
    candidates: candidates.map(describe),
  };
}

function describe({ ability, score, stages, why }: Candidate): CandidateEvidence {
  return { name: ability.name, score: round(score), stages: roundAll(stages), why };
}

function roundAll(values: Readonly<Record<string, number>>): Record<string, number> {
  return Object.fromEntries(Object.entries(values).map(([name, value]) => [name, round(value)]));
}

function round(value: number): number {
  // Adding 0 turns -0, which JSON cannot carry, into 0.
  return Math.round(value * 1000) / 1000 + 0;
}
