import type { Ability } from '../../catalog/ability.js';
import { isObject } from '../../util/json.js';
import type { Candidate } from '../candidate.js';
import type { RuleContext } from './rules.js';

const EPSILON = 0.001;
/** Other words for the verbs of derived names, as stems. */
const SAME_VERB: Readonly<Record<string, string>> = {
  add: 'creat',
  edit: 'updat',
  remov: 'delet',
  read: 'get',
  queri: 'list',
  search: 'list',
  find: 'list',
};

/** By its definition, since a snapshot file does not keep where an ability came from. */
const isDerived = ({ meta }: Ability): boolean => isObject(meta.route);

/** No pack has chosen and described it, so it may be one of a plugin's many internal routes. */
export const isBareRoute = ({ meta }: Ability): boolean => isObject(meta.route) && !meta.route.offered;

/**
 * A derived ability comes after a registered one that does the same job: it has the same verb and nouns in its
 * name, and mentions as much of the query.
 */
export function preferRegistered(candidates: readonly Candidate[], { analyser, terms }: RuleContext): void {
  const mentionsMore = (one: Candidate, other: Candidate) => {
    const { terms: own, nameTerms } = analyser.analyse(one.ability);
    const others = analyser.analyse(other.ability).terms;
    return own.some((term) => terms.get(term) === 1 && !nameTerms.includes(term) && !others.includes(term));
  };
  const jobOf = ({ ability }: Candidate) =>
    analyser
      .analyse(ability)
      .nameTerms.map((term) => (Object.hasOwn(SAME_VERB, term) ? SAME_VERB[term] : term))
      .sort()
      .join(' ');
  const derived = candidates.filter(({ ability }) => isDerived(ability));
  if (derived.length === 0) return;
  const registered = candidates.filter(({ ability }) => !isDerived(ability) && !ability.card.deprecated);
  for (const candidate of registered) {
    const job = jobOf(candidate);
    const twin = derived.find((each) => jobOf(each) === job && !mentionsMore(each, candidate));
    if (twin && twin.score >= candidate.score)
      candidate.add(
        'registered',
        twin.score - candidate.score + EPSILON,
        `does what ${twin.ability.name} does`,
      );
  }
}
