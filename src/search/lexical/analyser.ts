import type { Ability, Effect } from '../../catalog/ability.js';
import { asObject, asStrings } from '../../util/json.js';
import { LRUCache } from '../../util/lru-cache.js';
import { isVerb, verbEffects } from './intent.js';
import { isStopWord, spaced, stem, words } from './words.js';

/** An ability's terms, each with its BM25F weight before rarity. */
export interface Analysis {
  readonly terms: readonly string[];
  readonly weights: readonly number[];
  /** The terms of its name, without the namespace. */
  readonly nameTerms: readonly string[];
  /** The same, in one text that does not depend on their order. */
  readonly nameKey: string;
  /** The terms of its whole name, its label and its groups, in order, each between spaces. */
  readonly title: string;
  /** The effect that the verb in its name suggests. */
  readonly verb: Effect | undefined;
  /** The term for what it acts on: the last of its name that is no verb. */
  readonly object: string | undefined;
}

interface Field {
  readonly boost: number;
  /** A fixed length in place of the catalogue's mean, so that one analysis serves every site. */
  readonly usualLength: number;
  text(ability: Ability): string;
}

const SATURATION = 1.6;
const LENGTH_PENALTY = 0.6;
const LONGEST_FIELD = 2000;
const SCHEMA_DEPTH = 3;

const FIELDS: readonly Field[] = [
  { boost: 2.5, usualLength: 3, text: localName },
  { boost: 1.2, usualLength: 3, text: ({ label, name }) => (label === name ? '' : label) },
  { boost: 0.8, usualLength: 3, text: (a) => spaced([a.namespace, ...a.groups].join(' ')) },
  { boost: 1, usualLength: 10, text: ({ card }) => card.summary },
  { boost: 0.6, usualLength: 25, text: ({ card }) => card.purpose },
  { boost: 1.5, usualLength: 15, text: ({ card }) => [...card.keywords, ...card.useWhen].join(' ') },
  { boost: 0.35, usualLength: 40, text: ({ inputSchema }) => schemaText(inputSchema).join(' ') },
  { boost: 0.15, usualLength: 40, text: ({ outputSchema }) => schemaText(outputSchema).join(' ') },
  { boost: 0.4, usualLength: 20, text: ({ card }) => card.examples.flatMap(exampleText).join(' ') },
];

/** The words of the name after its namespace. */
export function localName({ name }: Ability): string {
  return spaced(name.slice(name.indexOf('/') + 1));
}

/** Analyses each ability once, however many snapshots hold it. */
export class Analyser {
  readonly #analyses = new WeakMap<Ability, Analysis>();
  // Also makes equal terms share one string.
  readonly #stems = new LRUCache<string, string>({
    maxSize: 100_000,
    sizeCalculation: () => 1,
    memoMethod: stem,
  });

  terms(text: string): string[] {
    return words(text)
      .filter((word) => !isStopWord(word))
      .map((word) => this.#stems.memo(word));
  }

  analyse(ability: Ability): Analysis {
    let analysis = this.#analyses.get(ability);
    if (!analysis) {
      analysis = this.#weigh(ability);
      this.#analyses.set(ability, analysis);
    }
    return analysis;
  }

  #weigh(ability: Ability): Analysis {
    const counts = new Map<string, number>();
    for (const { boost, usualLength, text } of FIELDS) {
      const terms = this.terms(text(ability).slice(0, LONGEST_FIELD));
      const share = boost / (1 - LENGTH_PENALTY + (LENGTH_PENALTY * terms.length) / usualLength);
      for (const term of terms) counts.set(term, (counts.get(term) ?? 0) + share);
    }
    const name = words(localName(ability));
    const nameTerms = this.terms(localName(ability));
    const object = name.findLast((word) => !isStopWord(word) && !isVerb(word));
    return {
      terms: [...counts.keys()],
      weights: [...counts.values()].map((count) => count / (count + SATURATION)),
      nameTerms,
      nameKey: nameTerms.toSorted().join(' '),
      title: [ability.name, ability.label, ...ability.groups]
        .map((text) => ` ${this.terms(spaced(text)).join(' ')} `)
        .join('|'),
      verb: verbEffects(name)[0],
      object: object && this.#stems.memo(object),
    };
  }
}

function schemaText(schema: unknown, depth = SCHEMA_DEPTH): string[] {
  if (depth === 0 || !schema) return [];
  const { description, enum: choices, properties, items, oneOf, anyOf } = asObject(schema);
  const branches = [oneOf, anyOf].filter(Array.isArray).flat();
  return [
    ...asStrings(description),
    ...asStrings(choices).map(spaced),
    ...Object.entries(asObject(properties)).flatMap(([key, child]) => [
      spaced(key),
      ...schemaText(child, depth - 1),
    ]),
    ...[items, ...branches].flatMap((child) => schemaText(child, depth - 1)),
  ];
}

function exampleText({ description, input }: Ability['card']['examples'][number]): string[] {
  return [...asStrings(description), ...asStrings(input)];
}
