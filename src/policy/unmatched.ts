import type { Ability } from '../catalog/ability.js';
import { isObject } from '../util/json.js';
import { nearest, oneLine } from '../util/text.js';
import type { Layer, Term } from './filters.js';

type Candidates = (ability: Ability) => readonly string[];

const names: Candidates = (ability) => [ability.name];
const groups: Candidates = (ability) => ability.groups;

const FILTERS = [
  ['namespace', '--namespace', (ability) => [ability.namespace]],
  ['category', '--category', (ability) => [ability.category]],
  ['groups', '--groups', groups],
  ['disableGroups', '--disable-groups', groups],
  ['meta', '--meta', (ability) => conditionsOf(ability.meta, '')],
  ['include', '--include', names],
  ['exclude', '--exclude', names],
  ['allowWrites', '--allow-writes', names],
] as const satisfies readonly (readonly [keyof Layer, string, Candidates])[];

/** One sentence for each filter value that matches no ability, which is usually a typo. */
export function unmatchedFilters(layer: Layer, abilities: readonly Ability[]): string[] {
  return FILTERS.flatMap(([key, flag, candidates]) =>
    unmatchedTerms(flag, layer[key] ?? [], abilities, candidates),
  );
}

export function unmatchedTerms(
  setting: string,
  terms: readonly Term[],
  abilities: readonly Ability[],
  candidates: Candidates = names,
): string[] {
  return terms
    .filter((term) => !abilities.some((ability) => term.matches(ability)))
    .map(({ source }) => {
      const meant = nearest(source.toLowerCase(), new Set(abilities.flatMap(candidates)));
      return `${setting} ${source} matches no ability.${meant ? ` The nearest is ${oneLine(meant, 100)}.` : ''}`;
    });
}

function conditionsOf(value: unknown, path: string): string[] {
  if (isObject(value))
    return Object.entries(value).flatMap(([key, child]) => conditionsOf(child, `${path}.${key}`));
  return Array.isArray(value) ? [] : [`${path.slice(1)}=${String(value).slice(0, 40)}`];
}
