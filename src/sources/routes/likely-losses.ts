import { POST_HTML } from '../../../abilities/markup/allowed-html.js';
import { nameParts } from '../../../abilities/markup/compare.js';
import { predictRemovals } from '../../../abilities/markup/predict-filter.js';
import type { Ability } from '../../catalog/ability.js';
import { AdapterError } from '../../util/errors.js';
import { asObject, asStrings, isObject, type JsonObject } from '../../util/json.js';
import type { PlannedStep } from '../../writes/plan.js';
import { holdsAll, isEmpty, quote } from '../../writes/verify.js';
import { argumentOf } from './records.js';
import { routeOf } from './run.js';
import { isPlainValue, looksDisplayed } from './stored-values.js';

type Update = PlannedStep<JsonObject>;

/** What a route without a pack may destroy. `needed` are the arguments that it resets or refuses to go without. */
export async function likelyLosses(
  step: Update,
  ability: Ability,
  needed: readonly string[],
): Promise<string[]> {
  const { before, fields, undoes } = step;
  const isDisplayed = (name: string) =>
    routeOf(ability).readable !== 'edit' && looksDisplayed(before?.details[name]);
  const lost = needed.find((name) => !(name in fields) && isDisplayed(name));
  if (lost) throw wouldLose(lost);

  const sent = Object.keys(fields);
  return [
    // What an undo removes from a list is what the change has added.
    ...(undoes ? [] : sent.flatMap((name) => itemsThatMayGo(name, before?.fields[name], fields[name]))),
    ...(await Promise.all(sent.map((name) => markupThatMayGo(name, before?.fields[name])))).flat(),
    ...sent.filter(isDisplayed).map(onlyAsDisplayed),
    ...partsThatMayGo(step, ability),
  ];
}

export const onlyAsDisplayed = (name: string): string =>
  `The route gives ${name} only as displayed, so its stored form is lost.`;

/** A route may replace a list of objects whole, and may delete an item that is sent with a value emptied. */
function itemsThatMayGo(name: string, stored: unknown, planned: unknown): string[] {
  if (!Array.isArray(stored) || isPlainValue(stored)) return [];
  const sent = Array.isArray(planned) ? planned.map(asObject) : [];
  const isKept = (item: JsonObject) => {
    const same = sent.find((each) => (item.id ? each.id === item.id : holdsAll(each, item)));
    return same && Object.entries(same).every(([key, value]) => !isEmpty(value) || isEmpty(item[key]));
  };
  const gone = stored.filter(isObject).filter((item) => !isKept(item));
  return gone.length > 0 ? [`It may remove from ${name}: ${nameParts(gone.map(nameItem))}.`] : [];
}

export function nameItem(item: unknown): string {
  const { id, name, title, label, key, code } = asObject(item);
  const [text] = asStrings([name, title, label, key, code]);
  return [id || [], text ? quote(text) : []].flat().join(' ') || quote(item);
}

/** Plugins pass text through WordPress's HTML filter whoever saves it, and an undo would be filtered too. */
async function markupThatMayGo(name: string, stored: unknown): Promise<string[]> {
  const removed = typeof stored === 'string' ? await predictRemovals(stored, POST_HTML) : [];
  return removed.length > 0 ? [`The plugin may remove ${nameParts(removed)} from ${name} for good.`] : [];
}

/** A record that becomes one of another type may lose the parts that only its old type has. */
function partsThatMayGo({ before, fields }: Update, ability: Ability): string[] {
  if (!('type' in fields) || !argumentOf(ability, 'type')?.enum) return [];
  return (before?.readOnly ?? []).flatMap((name) => {
    const parts = before?.fields[name];
    return Array.isArray(parts) && parts.length > 0
      ? [`A new type may delete its ${parts.length} ${name} for good: ${nameParts(parts.map(nameItem))}.`]
      : [];
  });
}

function wouldLose(name: string): AdapterError {
  return new AdapterError(
    'content_would_be_lost',
    `The route resets ${name} unless it is sent, and gives it only as displayed. Nothing was sent.`,
    { hint: `Send a new ${name} as well, or ask a person to make this change in wp-admin.` },
  );
}
