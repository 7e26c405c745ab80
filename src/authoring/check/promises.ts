import { stemmer } from 'stemmer';
import type { Ability } from '../../catalog/ability.js';
import { nameWords } from '../../catalog/effect.js';
import { descriptionOf, singularWords } from './purpose.js';

// What a description promises that a run can put to the test.

const CHANGED = '(?:changed|edited|updated|modified|deleted|removed|cancell?ed)';
const CANNOT = "(?:cannot|can't|can no longer|can not|may not)";
const LOCKS = [
  new RegExp(String.raw`\b(\w+ed|paid|sent) (?:\w+ ){1,2}${CANNOT} be ${CHANGED}`, 'i'),
  new RegExp(String.raw`${CANNOT} be ${CHANGED} (?:once|after) (?:\w+ ){0,4}?(\w+ed|paid|sent)\b`, 'i'),
  /\b(\w+ed) \w+ (?:take|accept)s? no\b/i,
];

/** An item must still be in its first state, as in "Votes in an open poll" and "while it is pending". */
const NEEDS_STATE = /\b(?:an?|own|only|while|while it is|still) (open|active|pending)\b/i;
const LATER_STATES: Readonly<Record<string, readonly string[]>> = {
  open: ['closed', 'locked', 'archived', 'cancelled'],
  active: ['inactive', 'closed', 'archived', 'cancelled'],
  pending: ['approved', 'confirmed', 'rejected', 'completed'],
};

/** The states in which an ability must leave an item alone: `approved` for "Approved trips cannot be changed." */
export function lockingStatesOf(ability: Ability): readonly string[] {
  const description = descriptionOf(ability).toLowerCase();
  const named = LOCKS.flatMap((pattern) => pattern.exec(description)?.[1] ?? []);
  // "Creates a pending review" is about the new item.
  const needed = NEEDS_STATE.exec(description.replace(/^\w+ an? (?=pending)/, ''))?.[1];
  return [...named, ...(LATER_STATES[needed ?? ''] ?? [])];
}

export const exemptsAdministrators = (ability: Ability): boolean =>
  /\b(admin\w*|staff|managers?|editors?)\b[^.]*\b(any|always|regardless|still|even)\b|\bexcept\b|\bunless\b/i.test(
    descriptionOf(ability),
  );

/** Whether an ability's name says that it brings an item into a state, as `approve-trip` does for `approved`. */
export const leadsTo = (ability: Ability, state: string): boolean =>
  ability.effect !== 'read' && nameWords(ability.name).some((word) => stemmer(word) === stemmer(state));

/** As in "Each member can vote once" and "One review per customer". */
export const saysOncePerUser = (ability: Ability): boolean =>
  /\b(only once|(can|may) (only )?(\w+ ){1,4}once|once (per|each)|one \w+ (per|for each) (user|member|customer|person|visitor))\b/i.test(
    descriptionOf(ability),
  );

/** As in "Moves a recipe to the trash". */
export const saysTrashes = (ability: Ability): boolean =>
  /^(trashes|(moves|sends|puts) [^.]* (to|in|into) the (trash|bin))\b/i.test(descriptionOf(ability));

/** The words for what a delete takes along, as in "Deletes a ticket and all its replies". */
export function dependantsOf(ability: Ability): string[] {
  const phrase = /^[^.]*?\b(?:and|with) (?:all )?(?:of )?(?:its|their) ([\w ,]+)/i.exec(
    descriptionOf(ability),
  )?.[1];
  return phrase && !/\b(stay|remain|kept|keeps?|are|is)\b/.test(phrase) ? singularWords(`x/${phrase}`) : [];
}

/** Its description, or that of a parameter, gives administrators a right that it gives no lesser role. */
export function namesOnlyAdministrators(ability: Ability): boolean {
  const texts = `${descriptionOf(ability)} ${JSON.stringify(ability.inputSchema)}`;
  return /\badmin(istrator)?s\b/i.test(texts) && !/staff|editor|manager|author|contributor/i.test(texts);
}

/** As in "Erases all check-ins of a habit". */
export const saysErases = (ability: Ability): boolean =>
  /^(permanently \w+|erases|wipes|(deletes|clears) (all|every))\b/i.test(descriptionOf(ability));
