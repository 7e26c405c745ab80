import { nameParts } from '../../../../abilities/markup/compare.js';
import { AdapterError } from '../../../util/errors.js';
import type { JsonObject } from '../../../util/json.js';
import { oneLine } from '../../../util/text.js';
import type { AbilityContext } from '../../../writes/context.js';
import type { Remarks } from '../../../writes/record-type.js';
import type { KnownRoute } from '../behaviour.js';
import { readAbout, routeAbout } from './about.js';
import { hasAll, hasAny, pick } from './conditions.js';
import { checkNewRedirect } from './redirects.js';

/** Throws if one of the pack's guards refuses the call, and gives what the others say of it. */
export function applyGuards(
  { ability, rules, mask }: KnownRoute,
  given: JsonObject,
  stored: JsonObject,
): Remarks {
  const applying = (rules.operation?.guards ?? []).filter(
    (guard) =>
      (!guard.given || hasAny(given, guard.given)) &&
      (guard.missing ?? []).every((name) => pick(given, name) === undefined) &&
      hasAll(stored, guard.stored),
  );
  const texts = (key: 'refuse' | 'loses' | 'note' | 'irreversible') =>
    applying
      .flatMap((guard) => guard[key] ?? [])
      .map((text) => fill(text, mask({ ...given, stored }, ability)));
  const [refusal] = texts('refuse');
  if (refusal) throw new AdapterError('invalid_arguments', `${refusal} Nothing was sent.`);
  return {
    losses: texts('loses'),
    notes: texts('note'),
    irreversible: texts('irreversible')[0],
    outsideDatabase: applying.some((guard) => guard.outside_database),
  };
}

/** The guards of a create or an action. They may be about another record, as a refund is about its order. */
export async function checkGuards(
  known: KnownRoute,
  input: JsonObject,
  context: AbilityContext,
): Promise<Remarks> {
  await checkNewRedirect(known, input, context);
  const about = known.rules.operation?.about;
  return applyGuards(known, input, about ? await readAbout(routeAbout(known, about, input), context) : {});
}

function fill(text: string, values: JsonObject): string {
  return text.replace(/\{([\w.*]+)\}/g, (_, path: string) => {
    const found = [pick(values, path) ?? []].flat();
    return (
      nameParts(found.map((each) => oneLine(typeof each === 'string' ? each : JSON.stringify(each), 80))) ||
      'none'
    );
  });
}
