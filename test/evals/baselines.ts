import MiniSearch from 'minisearch';
import type { Ability } from '../../src/catalog/ability.js';
import { isStopWord, spaced, stem } from '../../src/search/lexical/words.js';
import { asObject } from '../../src/util/json.js';

export type Baseline = (query: string) => string[];

/** MiniSearch as it comes, over name, label and description. */
export function plainMiniSearch(abilities: readonly Ability[]): Baseline {
  return index(new MiniSearch({ fields: ['name', 'label', 'description'] }), abilities);
}

/** MiniSearch with stop words, stemming, a boost for the name, and the text of parameters. */
export function tunedMiniSearch(abilities: readonly Ability[]): Baseline {
  const search = new MiniSearch({
    fields: ['words', 'label', 'description', 'parameters'],
    processTerm: (term) => (isStopWord(term.toLowerCase()) ? null : stem(term.toLowerCase())),
    searchOptions: { boost: { words: 2, parameters: 0.5 } },
  });
  return index(search, abilities);
}

function index(search: MiniSearch, abilities: readonly Ability[]): Baseline {
  for (const { name, label, card, inputSchema } of abilities) {
    const parameters = Object.entries(asObject(asObject(inputSchema).properties))
      .map(([key, schema]) => `${spaced(key)} ${asObject(schema).description ?? ''}`)
      .join(' ');
    const title = label === name ? '' : label;
    search.add({ id: name, name, words: spaced(name), label: title, description: card.purpose, parameters });
  }
  return (query) =>
    search
      .search(query)
      .slice(0, 30)
      .map(({ id }) => id);
}
