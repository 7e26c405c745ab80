import { nameParts } from '../../../../abilities/markup/compare.js';
import type { RecordRules } from '../../../packs/sections/route-records.js';
import { asStrings, isObject, type JsonObject } from '../../../util/json.js';
import type { KnownRoute } from '../behaviour.js';
import { hasAll, pick } from './conditions.js';

type Rules = NonNullable<RecordRules['placeholders']>;

/** Names the placeholders that a write leaves without a partner, such as a form's new field that no email shows. */
export function placeholderNotes({ rules }: KnownRoute, before: JsonObject, after: JsonObject): string[] {
  const { placeholders } = rules.record ?? {};
  if (!placeholders) return [];
  const [earlier, present] = [unmatched(placeholders, before), unmatched(placeholders, after)];
  return (['unused', 'undeclared'] as const).flatMap((kind) => {
    const names = present[kind].filter((name) => !earlier[kind].includes(name));
    return names.length > 0 ? placeholders[kind].replace('{names}', () => nameParts(names)) : [];
  });
}

function unmatched({ declared, used }: Rules, record: JsonObject) {
  const textOf = (place: Rules['used']) =>
    place.in
      .filter((each) => hasAll(record, each.if))
      .map(({ path }) => pick(record, path))
      .flatMap((value) => asStrings(isObject(value) ? Object.values(value) : value))
      .join('\n');
  const namesIn = (place: Rules['used']) => [
    ...new Set(Array.from(textOf(place).matchAll(new RegExp(place.pattern, 'g')), ([, name = '']) => name)),
  ];
  const usedNames = namesIn(used);
  // An add-on can declare a name in a way that the pattern does not know, so any word of the text counts.
  const words = new Set(textOf(declared).split(/[^\w:.-]+/));
  return {
    unused: namesIn(declared).filter((name) => !usedNames.includes(name)),
    undeclared: usedNames.filter((name) => !words.has(name)),
  };
}
