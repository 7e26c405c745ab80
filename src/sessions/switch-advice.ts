import type { Ability } from '../catalog/ability.js';
import { keptBackOn, whyKeptBack } from '../catalog/plugin-switches.js';
import { Snapshot } from '../catalog/snapshot.js';
import type { View } from '../policy/view.js';
import type { SearchEngine } from '../search/index.js';

/** The site's abilities with those that plugins keep back. Search keeps its index for as long as the list is the same. */
const lists = new WeakMap<Snapshot, readonly Ability[]>();

/** Says so if the best ability for a query is one that its plugin keeps behind a switch. */
export async function switchAdvice(
  search: SearchEngine,
  view: View,
  query: string,
): Promise<string | undefined> {
  const { snapshot } = view;
  const keptBack = keptBackOn(snapshot);
  if (keptBack.length === 0) return undefined;
  const isKeptBack = ({ name }: Ability) => whyKeptBack(name, snapshot) !== undefined;
  const abilities = lists.get(snapshot) ?? [
    ...snapshot.abilities.filter((each) => !isKeptBack(each)),
    ...new Snapshot({ abilities: keptBack, categories: [] }).abilities,
  ];
  lists.set(snapshot, abilities);
  const accept = (ability: Ability) => isKeptBack(ability) || view.sees(ability);
  const { hits, noMatch } = await search.search({ abilities, accept, query, without: ['meaning'] });
  const best = hits[0]?.ability;
  // With --exposure all, it is among the results already.
  const isShown = view.abilities.some(({ name }) => name === best?.name);
  return best && !noMatch && !isShown
    ? `${best.name} may do this, but ${whyKeptBack(best.name, snapshot)}.`
    : undefined;
}
