import type { Ability } from '../catalog/ability.js';
import type { Signals } from '../catalog/signals.js';

/** `auto` uses embeddings once they are ready; `semantic` waits for them, or fails. */
export type Ranker = 'auto' | 'lexical' | 'semantic';

/** The parts that can be turned off, to measure what each earns. */
export type Stage = 'routing' | 'keywords' | 'meaning' | 'vocabulary' | 'typos' | 'rules';

export interface LlmOptions {
  /** The base of an OpenAI-compatible API, or its `/chat/completions` address. */
  readonly url: string;
  readonly model: string;
  readonly apiKey?: string | undefined;
  readonly timeoutMs?: number | undefined;
}

export interface SearchOptions {
  readonly ranker?: Ranker | undefined;
  /** Where models and vectors are kept. */
  readonly cacheDir?: string | undefined;
  /** The embedding model: a Hugging Face name or a folder. */
  readonly model?: string | undefined;
  /** A cross-encoder: a Hugging Face name or a folder. */
  readonly reranker?: string | undefined;
  readonly llm?: LlmOptions | undefined;
  readonly warn?: ((message: string) => void) | undefined;
}

export interface SearchRequest {
  /** A snapshot's frozen array. Work is cached against its identity. */
  readonly abilities: readonly Ability[];
  /** Policy and the caller's filters. What it refuses appears nowhere in the result. */
  readonly accept: (ability: Ability) => boolean;
  readonly query: string;
  readonly signals?: Signals | undefined;
  readonly without?: readonly Stage[] | undefined;
  readonly explain?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface Hit {
  readonly ability: Ability;
  readonly score: number;
}

export interface SearchResult {
  /** Best first. With `noMatch`, they are only the nearest. */
  readonly hits: Hit[];
  readonly noMatch: boolean;
  readonly notes: string[];
  readonly evidence?: Evidence;
}

/** How a search came to its result, as plain JSON. */
export interface Evidence {
  readonly query: string;
  /** Each word of the query, with the terms that stood in for it. */
  readonly terms: readonly { readonly word: string; readonly alternatives: readonly string[] }[];
  /** The effect that the query's verb asks for. */
  readonly intent: string;
  readonly routing: { readonly narrowed: boolean; readonly groups: readonly string[] };
  /** Under 0 is no match. */
  readonly confidence: number;
  readonly features: Features;
  readonly candidates: readonly CandidateEvidence[];
}

export type Features = Readonly<Record<string, number>>;

export interface CandidateEvidence {
  readonly name: string;
  readonly score: number;
  /** What each stage and rule added to the score. */
  readonly stages: Readonly<Record<string, number>>;
  readonly why: readonly string[];
}
