import type { Ability } from '../../catalog/ability.js';
import { localName } from '../lexical/analyser.js';

export function titleOf(ability: Ability): string {
  return ability.label === ability.name ? localName(ability) : ability.label;
}

/** The text that a model reads for an ability. */
export function passageOf(ability: Ability): string {
  const { summary, useWhen, keywords } = ability.card;
  return [`${titleOf(ability)}.`, summary, ...useWhen, keywords.join(', ')].join(' ').trim();
}
