import type { Effect } from '../../src/catalog/ability.js';
import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { Plan } from '../../src/writes/plan.js';
import type { Builtin } from './builtin.js';
import { object, type Properties, string } from './schema.js';

/** The `meta.ai` hints, which any plugin can give its own abilities too. */
interface Hints<Input> {
  readonly use_when: string;
  readonly avoid_when?: string | readonly string[];
  readonly side_effects?: string;
  readonly examples: readonly Input[];
  readonly errors?: Readonly<Record<string, string>>;
  readonly keywords: readonly string[];
}

interface Description<Input> {
  readonly name: `wp/${string}`;
  readonly label: string;
  readonly description: string;
  readonly category: `wp-${string}`;
  /** The least that a user needs to run it on anything. WordPress still checks each object. */
  readonly capability: string;
  /** An input that is undefined is not offered on this site. */
  readonly input: Readonly<Record<keyof Input, JsonObject | undefined>>;
  readonly required?: readonly (keyof Input & string)[];
  readonly output: JsonObject;
  readonly ai: Hints<Input>;
}

interface Read<Input> extends Description<Input> {
  readonly effect: 'read';
  run(input: Input, context: AbilityContext): Promise<unknown>;
}

/** A write only plans. Shared code checks, confirms, sends, verifies and records the plan. */
interface Write<Input> extends Description<Input> {
  readonly effect: Exclude<Effect, 'read'>;
  /** Repeating it changes nothing more. */
  readonly idempotent?: boolean;
  plan(input: Input, context: AbilityContext): Promise<Plan>;
}

/** Gives the definition that `wp_register_ability()` would, beside the code that carries it out. */
export function defineAbility<Input>(specification: Read<Input> | Write<Input>): Builtin {
  const { name, label, description, category, effect, capability, input, required, output, ai } =
    specification;
  const isRead = specification.effect === 'read';
  const annotations = {
    readonly: isRead,
    destructive: effect === 'destructive',
    idempotent: isRead || (specification.idempotent ?? false),
  };
  const fullDefinition = {
    name,
    label,
    description,
    category,
    input_schema: {
      ...object(input as Properties, required),
      additionalProperties: false,
      default: required ? undefined : {},
    },
    output_schema: isRead ? output : object({ ...(output.properties as Properties), note: string() }),
    meta: { annotations, capability, ai },
  };
  // As JSON, which is how every other definition arrives: the keywords that were left undefined go.
  const definition = JSON.parse(JSON.stringify(fullDefinition));
  return isRead
    ? { definition, run: (given, context) => specification.run(given as Input, context) }
    : { definition, plan: (given, context) => specification.plan(given as Input, context) };
}
