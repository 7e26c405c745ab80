import type { Ability } from '../catalog/ability.js';
import { canonicalName } from '../catalog/names.js';
import { clip } from '../util/text.js';
import { unlessAborted } from '../util/waiting.js';
import { Candidate, sortCandidates } from './candidate.js';
import { confidence } from './confidence.js';
import { evidenceOf } from './evidence.js';
import { featuresOf } from './features.js';
import { Analyser } from './lexical/analyser.js';
import { keywordScores } from './lexical/bm25.js';
import { type Concept, conceptsOf, termsOf } from './lexical/concepts.js';
import { coverageOf } from './lexical/coverage.js';
import { Indexes } from './lexical/indexes.js';
import { intentOf, objectOf, verbEffects } from './lexical/intent.js';
import type { Offers } from './lexical/missing-topics.js';
import { joinParticles } from './lexical/particles.js';
import { Thesaurus } from './lexical/thesaurus.js';
import { VOCABULARY } from './lexical/vocabulary.js';
import { spaced, words } from './lexical/words.js';
import { Models } from './models.js';
import { preferRegistered } from './rerank/derived.js';
import { demoteDestructive, preferReplacements, spreadDuplicates } from './rerank/order.js';
import { applyRules } from './rerank/rules.js';
import { retrieve } from './retrieve.js';
import type { SearchOptions, SearchRequest, SearchResult, Stage } from './types.js';

const MAX_QUERY_LENGTH = 1000;
/** How many candidates the models rerank, and the evidence shows. */
const SHORTLIST = 30;

/** Finds the abilities that fit a query. One engine serves any number of snapshots and callers. */
export class SearchEngine {
  readonly #closing = new AbortController();
  readonly #analyser = new Analyser();
  readonly #indexes = new Indexes(this.#analyser);
  readonly #models: Models;
  #thesaurus: Thesaurus | undefined;

  constructor(options: SearchOptions = {}) {
    this.#models = new Models(options, this.#closing.signal);
  }

  /** Starts indexing in the background. It never throws, blocks or keeps the process alive. */
  prepare(abilities: readonly Ability[]): void {
    void this.#indexes.of(abilities).start(this.#closing.signal);
    this.#models.prepare(abilities);
  }

  /**
   * Waits for the models, their download included, and never throws. A command that ends after its searches
   * calls this first: it has no later search that would gain from work in the background.
   */
  ready(abilities: readonly Ability[], withinMs = Number.POSITIVE_INFINITY): Promise<void> {
    return this.#models.ready(abilities, withinMs);
  }

  async search(request: SearchRequest): Promise<SearchResult> {
    request.signal?.throwIfAborted();
    return unlessAborted(this.#search(request), request.signal);
  }

  async close(): Promise<void> {
    this.#closing.abort();
    await this.#models.close();
  }

  async #search(request: SearchRequest): Promise<SearchResult> {
    const { abilities, accept, signals = {}, signal } = request;
    const uses = (stage: Stage) => !request.without?.includes(stage);
    const analyser = this.#analyser;
    const query = clip(request.query.trim(), MAX_QUERY_LENGTH);
    const notes =
      query === request.query.trim() ? [] : [`Only the first ${MAX_QUERY_LENGTH} characters were searched.`];
    const accepts = memoisedAccept(abilities, accept);
    // A word that starts in lower case and has a capital is an identifier; "WooCommerce" is not.
    const typed = joinParticles(words(query.replace(/\b[a-z]+[A-Z]\w*/g, spaced)));

    const [{ concepts, keywords, offers }, meaning] = await Promise.all([
      this.#match(abilities, typed, accepts, uses),
      typed.length > 0 && uses('meaning')
        ? this.#models.meaning({ abilities, query, accepts, routing: uses('routing') }, notes)
        : undefined,
    ]);
    const candidates = retrieve(abilities, accepts, keywords, meaning, typed.length);

    const noun = objectOf(typed);
    const object = concepts.find(({ word }) => word === noun);
    const intent = intentOf(typed);
    const coverage = coverageOf(concepts);
    const context = { intent, object, coverage, terms: termsOf(concepts), signals, analyser };
    if (uses('rules')) {
      applyRules(candidates, context);
      spreadDuplicates(candidates, context);
    }
    const named = namedBy(query, abilities, accepts);
    if (!named)
      await this.#models.rerank(query, sortCandidates(candidates).slice(0, SHORTLIST), notes, signal);
    if (uses('rules')) {
      preferReplacements(candidates);
      preferRegistered(candidates, context);
      demoteDestructive(candidates, verbEffects(typed), context);
    }
    if (named) putFirst(named, candidates);
    sortCandidates(candidates);

    const features = featuresOf({ query, typed, concepts, candidates, meaning, analyser, offers });
    const logOdds = named ? 1 : confidence(features);
    const result = {
      hits: candidates.map(({ ability, score }) => ({ ability, score })),
      noMatch: logOdds < 0,
      notes,
    };
    if (!request.explain) return result;
    const findings = { query, concepts, intent, clusters: meaning?.clusters, features, confidence: logOdds };
    return { ...result, evidence: evidenceOf(candidates.slice(0, SHORTLIST), findings) };
  }

  async #match(
    abilities: readonly Ability[],
    typed: readonly string[],
    accepts: (position: number) => boolean,
    uses: (stage: Stage) => boolean,
  ): Promise<{ concepts: Concept[]; keywords: Float32Array; offers: Offers }> {
    const index = await this.#indexes.of(abilities).result();
    this.#thesaurus ??= new Thesaurus(VOCABULARY);
    const concepts = conceptsOf(typed, {
      index,
      thesaurus: uses('vocabulary') ? this.#thesaurus : undefined,
      correctsTypos: uses('typos'),
      accepts,
    });
    const keywords = keywordScores(uses('keywords') ? concepts : [], index);
    return { concepts, keywords, offers: (term) => index.hasInTitle(term, accepts) };
  }
}

/** Every stage passes an ability through this before using it. Policy is asked once, and only about possible hits. */
function memoisedAccept(
  abilities: readonly Ability[],
  accept: (ability: Ability) => boolean,
): (position: number) => boolean {
  const verdicts = new Int8Array(abilities.length);
  return (position) => {
    verdicts[position] ||= accept(abilities[position] as Ability) ? 1 : -1;
    return verdicts[position] === 1;
  };
}

function namedBy(
  query: string,
  abilities: readonly Ability[],
  accepts: (position: number) => boolean,
): Ability | undefined {
  const wanted = canonicalName(query);
  if (!wanted.includes('/')) return undefined;
  return abilities.find(
    ({ name }, at) => name.length === wanted.length && name.toLowerCase() === wanted && accepts(at),
  );
}

function putFirst(ability: Ability, candidates: Candidate[]): void {
  const top = Math.max(0, ...candidates.map(({ score }) => score));
  let candidate = candidates.find((each) => each.ability === ability);
  if (!candidate) {
    candidate = new Candidate(ability);
    candidates.push(candidate);
  }
  candidate.add('exact', top + 1 - candidate.score, 'the query is its name');
}
