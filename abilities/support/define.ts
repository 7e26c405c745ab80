import type { Effect } from '../../src/catalog/ability.js';
import type { Builtin, BuiltinContext } from '../../src/catalog/builtin.js';
import type { TextChange } from '../../src/catalog/source.js';
import type { JsonObject } from '../../src/util/json.js';
import { object, type Properties } from './schema.js';

/** The `meta.ai` hints, which any plugin can give its own abilities too. */
interface Hints<Input> {
  readonly use_when: string;
  readonly avoid_when?: string;
  readonly side_effects?: string;
  readonly examples: readonly Input[];
  readonly errors?: Readonly<Record<string, string>>;
  readonly keywords: readonly string[];
}

interface Specification<Input> {
  readonly name: `wp/${string}`;
  readonly label: string;
  readonly description: string;
  readonly category: `wp-${string}`;
  readonly effect: Effect;
  /** Repeating it changes nothing more. Reads always are. */
  readonly idempotent?: boolean;
  /** The least that a user needs to run it on anything. WordPress still checks each object. */
  readonly capability: string;
  readonly input: { readonly [Key in keyof Input]-?: JsonObject };
  readonly required?: readonly (keyof Input & string)[];
  readonly output: JsonObject;
  readonly ai: Hints<Input>;
  run(input: Input, context: BuiltinContext): Promise<unknown>;
  preview?(input: Input, context: BuiltinContext): Promise<readonly TextChange[]>;
}

/** Gives the definition that `wp_register_ability()` would, beside the code that carries it out. */
export function defineAbility<Input>(specification: Specification<Input>): Builtin {
  const { name, label, description, category, effect, capability, input, required, output, ai } =
    specification;
  const annotations = {
    readonly: effect === 'read',
    destructive: effect === 'destructive',
    idempotent: specification.idempotent ?? effect === 'read',
  };
  const definition = {
    name,
    label,
    description,
    category,
    input_schema: {
      ...object(input as Properties, required),
      additionalProperties: false,
      default: required ? undefined : {},
    },
    output_schema: output,
    meta: { annotations, capability, ai },
  };
  return {
    // As JSON, which is how every other definition arrives: the keywords that were left undefined go.
    definition: JSON.parse(JSON.stringify(definition)),
    run: specification.run as Builtin['run'],
    preview: specification.preview as Builtin['preview'],
  };
}
