import { decodeHTML } from 'entities';
import type { FieldRules } from '../../../packs/sections/route-records.js';
import { AdapterError } from '../../../util/errors.js';
import { asStrings, type JsonObject, pickFields } from '../../../util/json.js';
import { oneLine } from '../../../util/text.js';
import type { AbilityContext } from '../../../writes/context.js';
import { quote } from '../../../writes/verify.js';
import type { KnownRoute } from '../behaviour.js';
import { readAbout, routeAbout } from './about.js';
import { hasAll, hasAny } from './conditions.js';
import { fieldRules } from './fields.js';
import { isNamedBy, itemsOf } from './lists.js';

type Choices = NonNullable<FieldRules['chosen_from']>;

const MAX_CHOICES_LENGTH = 600;

/**
 * Refuses a value that the plugin would store and never use. Reading it back could not find this.
 * `planned` is the record as it would be after the call.
 */
export async function refuseWithoutEffect(
  known: KnownRoute,
  input: JsonObject,
  planned: JsonObject,
  context: AbilityContext,
): Promise<void> {
  const conflict = known.rules.record?.conflicts?.find(
    (each) => hasAny(input, each.given) && hasAll(planned, each.with),
  );
  if (conflict) throw new AdapterError('invalid_arguments', `${conflict.refuse} Nothing was sent.`);

  for (const name of Object.keys(input)) {
    const choices = fieldRules(known, name).chosen_from;
    if (!choices) continue;
    const parent = await readAbout(routeAbout(known, choices.record, input), context);
    const offered = itemsOf(parent[choices.list]).filter((each) => hasAll(each, choices.if));
    const stray = itemsOf(planned[name]).find((item) => !offered.some((each) => offers(each, item, choices)));
    if (stray) throw notOffered(name, stray, offered, choices);
  }
}

/** An entry that has an id is a term's taxonomy: its name does not find it, and the case of a value does not count. */
function offers(entry: JsonObject, item: JsonObject, { value, among }: Choices): boolean {
  const isNamed = entry.id && !item.id ? entry.slug === item.name : isNamedBy(entry, item);
  const spell = (text: string) =>
    entry.id ? decodeHTML(text).trim().toLowerCase().replaceAll(' ', '-') : decodeHTML(text).trim();
  const chosen = spell(String(item[value] ?? ''));
  // An empty value stands for any.
  return isNamed && (chosen === '' || asStrings(entry[among]).map(spell).includes(chosen));
}

function notOffered(name: string, item: JsonObject, offered: JsonObject[], { among, hint }: Choices) {
  const entries = offered.map((entry) =>
    pickFields(entry, (value, key) => Boolean(value) && ['id', 'name', among].includes(key)),
  );
  const list = oneLine(JSON.stringify(entries), MAX_CHOICES_LENGTH);
  return new AdapterError(
    'invalid_arguments',
    `${name}: ${quote(item)} is not one of the choices, which are ${list}. Nothing was sent.`,
    { hint },
  );
}
