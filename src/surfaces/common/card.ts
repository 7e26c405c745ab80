import { needsConfirmation } from '../../calls/confirmation/confirmations.js';
import type { Ability } from '../../catalog/ability.js';
import { firstFitting, fitsBudget } from '../../results/tokens.js';
import { type JsonSchema, outlines, repairSchema, SchemaError, signature } from '../../schema/index.js';
import type { SessionSettings } from '../../sessions/settings.js';
import type { JsonObject } from '../../util/json.js';
import { clip } from '../../util/text.js';

const OUTPUT_SIGNATURE_LENGTH = 500;
const NO_INPUT: JsonSchema = { type: 'object', properties: {} };
const OUTLINED =
  'The schema is outlined. Describe the ability again with one of its path values to open that part.';

export interface CardOptions {
  readonly settings: SessionSettings;
  readonly maxTokens: number;
  /** The part of the input schema to show. */
  readonly path?: string | undefined;
  readonly usuallyNext?: readonly string[];
}

/** An ability's card with as much of its schema as fits. */
export async function describeAbility(ability: Ability, options: CardOptions): Promise<JsonObject> {
  const { name, effect, card } = ability;
  const { path, maxTokens } = options;
  const brief = { name, description: clip(card.purpose, Math.min(400, maxTokens / 4)), effect };
  const full = fullCard(ability, options);
  const head = path ? { name, path } : (await fitsBudget(full, maxTokens / 2)) ? full : brief;
  const schema = repaired(ability.inputSchema, ability.fixedArguments) ?? NO_INPUT;
  if (schema instanceof SchemaError)
    return { ...head, note: `Its schema cannot be shown: ${schema.message}` };

  function* candidates(root: JsonSchema): Generator<JsonObject> {
    let note: string | undefined;
    for (const outline of outlines(root, path)) {
      yield { ...head, input_schema: outline, note };
      note = OUTLINED;
    }
    yield { name, effect, note: 'Its schema does not fit. Describe it alone, or raise --max-result-tokens.' };
  }
  return (await firstFitting(candidates(schema), maxTokens)) as JsonObject;
}

function fullCard(ability: Ability, { settings, usuallyNext = [] }: CardOptions): JsonObject {
  const { name, label, effect, groups, card } = ability;
  const output = repaired(ability.outputSchema);
  const lists = {
    use_when: card.useWhen,
    avoid_when: card.avoidWhen,
    side_effects: card.sideEffects,
    instructions: card.instructions,
    examples: card.examples,
    errors: card.errors,
    usually_next: usuallyNext,
  };
  return {
    name,
    label,
    description: card.purpose,
    effect,
    group: groups[0],
    needs_confirmation: needsConfirmation(ability, settings) || undefined,
    deprecated: card.deprecated || undefined,
    replaced_by: card.replacedBy,
    ...Object.fromEntries(Object.entries(lists).filter(([, list]) => list.length > 0)),
    output:
      output && !(output instanceof SchemaError)
        ? signature(output, { maxLength: OUTPUT_SIGNATURE_LENGTH })
        : undefined,
  };
}

/** The repaired schema, why there can be none, or undefined if the ability declares none. */
export function repaired(raw: unknown, fixed?: JsonObject): JsonSchema | SchemaError | undefined {
  try {
    return repairSchema(raw, { fixed }).schema;
  } catch (error) {
    if (error instanceof SchemaError) return error;
    throw error;
  }
}
