import { isDeepStrictEqual } from 'node:util';
import type { Ability } from '../../catalog/ability.js';
import { checkArguments, compileSchema, type Dialect } from '../../schema/index.js';
import { filterKeys } from '../../schema/json.js';
import type { ToolDefinition } from '../../surfaces/surface.js';
import { isObject } from '../../util/json.js';
import type { Entry } from './providers.js';

/** The author's examples as a model would have to write them, without any that the tool would refuse. */
function examplesFor(ability: Ability, { inputSchema }: ToolDefinition, dialect: Dialect): unknown[] {
  const { card, inputSchema: raw, fixedArguments: fixed } = ability;
  if (card.examples.length === 0) return [];
  const { express } = compileSchema(raw, { dialect, fixed });
  return card.examples.flatMap(({ input }) => {
    const checked = checkArguments(raw, input, { fixed });
    if (!checked.ok) return [];
    const free = isObject(checked.input)
      ? filterKeys(checked.input, (key) => !Object.hasOwn(fixed, key))
      : checked.input;
    const written = express(free);
    const again = checkArguments(inputSchema, written);
    return again.ok && isDeepStrictEqual(again.input ?? {}, written) ? [written] : [];
  });
}

export function entryFor(
  ability: Ability,
  definition: ToolDefinition,
  dialect: Dialect,
  deferred = false,
): Entry {
  return {
    definition,
    examples: examplesFor(ability, definition, dialect),
    group: ability.groups[0],
    deferred,
  };
}
