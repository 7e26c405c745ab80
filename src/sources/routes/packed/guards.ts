import { nameParts } from '../../../../abilities/markup/compare.js';
import { AdapterError } from '../../../util/errors.js';
import { asObject, type JsonObject } from '../../../util/json.js';
import { oneLine } from '../../../util/text.js';
import type { AbilityContext } from '../../../writes/context.js';
import type { Remarks } from '../../../writes/record-type.js';
import type { KnownRoute } from '../behaviour.js';
import { bodyOf } from '../results.js';
import { routeOf } from '../run.js';
import { hasAll, hasAny, pick } from './conditions.js';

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
  const about = known.rules.operation?.about;
  if (!about) return applyGuards(known, input, {});
  const { namespace, parameters } = routeOf(known.ability);
  // Only the route's own parameters have been checked to be one part of a path.
  const path = about.replace(/\{(\w+)\}/g, (_, name) => (name in parameters ? String(input[name]) : '0'));
  const route = `/${namespace}${path}`;
  const response = await context.once(`about ${route}`, () => context.rest.request({ route }));
  const body = bodyOf(response);
  return applyGuards(known, input, Array.isArray(body) ? { items: body } : asObject(body));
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
