import type { Ability } from '../../catalog/ability.js';
import { declareType, type JsonSchema, SchemaError } from '../../schema/index.js';
import { repaired } from '../common/card.js';

/** TypeScript for `abilities.run`, with an overload for each of these abilities. */
export function declarationsOf(abilities: readonly Ability[]): string {
  return `interface Abilities {\n${abilities.map(overloadOf).join('\n')}\n}\ndeclare const abilities: Abilities;\n`;
}

function overloadOf({ name, effect, card, inputSchema, outputSchema, fixedArguments }: Ability): string {
  const input = repaired(inputSchema, fixedArguments);
  const parameter = input ? `, input${card.required.length > 0 ? '' : '?'}: ${typeOf(input)}` : '';
  // A site's text must not be able to close the comment.
  const comment = `  /** ${card.summary.replaceAll('*/', '*\\/')} (${effect}) */`;
  return `${comment}\n  run(name: ${JSON.stringify(name)}${parameter}): Promise<${typeOf(repaired(outputSchema))}>;`;
}

function typeOf(schema: JsonSchema | SchemaError | undefined): string {
  return !schema || schema instanceof SchemaError ? 'unknown' : declareType(schema).replaceAll('\n', '\n  ');
}
