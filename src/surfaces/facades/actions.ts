import type { Ability } from '../../catalog/ability.js';
import { nameWords } from '../../catalog/effect.js';

/** Verbs that say what an ability does without its description, which a facade has no room for. */
const PLAIN_VERBS = new Set(
  `list get read search find query count create add insert update edit set rename move duplicate delete remove trash
  restore publish approve activate deactivate enable disable install upload import export send clear reset`.split(
    /\s+/,
  ),
);

/** An ability as one action on one resource. */
export interface Action {
  readonly resource: string;
  readonly action: string;
  readonly ability: Ability;
}

/** Reads `list-orders` or `orders-list` as the action `list` on `order`. */
export function plainAction(ability: Ability): Action | undefined {
  const words = nameWords(ability.name);
  const at = [0, words.length - 1].find((index) => PLAIN_VERBS.has(words[index] ?? ''));
  if (at === undefined) return undefined;
  const resource = singular(words.toSpliced(at, 1).join('_')) || ability.namespace;
  return { resource, action: words[at] ?? '', ability };
}

/** A reading that no other ability can have. */
export function literalAction(ability: Ability): Action {
  return { resource: ability.namespace, action: ability.name.slice(ability.namespace.length + 1), ability };
}

export const keyOf = ({ resource, action }: Pick<Action, 'resource' | 'action'>): string =>
  `${resource} ${action}`;

export function singular(noun: string): string {
  return noun
    .replace(/ies$/, 'y')
    .replace(/(?<=ss|x|ch|sh|status)es$|(?<![su]|new|ic|sery|ali|analysi)s$/, '');
}
