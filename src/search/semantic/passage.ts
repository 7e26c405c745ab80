import type { Ability } from '../../catalog/ability.js';
import { localName } from '../lexical/analyser.js';

/** The text that a model reads for an ability. */
export function passageOf(ability: Ability): string {
  const { label, name, card } = ability;
  const title = label === name ? localName(ability) : label;
  return [`${title}.`, card.summary, ...card.useWhen, card.keywords.join(', ')].join(' ').trim();
}
