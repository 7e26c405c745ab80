import type { AbilityDefinition } from '../../src/catalog/ability.js';
import type { Category } from '../../src/catalog/listing.js';
import type { ActivePack } from '../../src/packs/active.js';
import type { RestClient } from '../../src/site/rest.js';
import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { Plan, StepOutcome } from '../../src/writes/plan.js';
import type { RecordType } from '../../src/writes/record-type.js';

/** An ability that the adapter carries out itself, over core's REST API. `input` has been checked against its schema. */
export type Builtin = { readonly definition: AbilityDefinition } & (
  | { run(input: JsonObject, context: AbilityContext): Promise<unknown> }
  | { plan(input: JsonObject, context: AbilityContext): Promise<Plan> }
);

/** `Model` is what the abilities need to know of a site, such as its post types. It is cached as JSON. */
export interface BuiltinSet<Model> {
  readonly categories: readonly Category[];
  survey(rest: RestClient, packs: readonly ActivePack[]): Promise<Model>;
  /** Without a model, those abilities that need none. */
  abilities(model: Model | undefined): readonly Builtin[];
  /** What one call may know of the site. It is the same object if that is everything. */
  narrow(model: Model, input: JsonObject, context: AbilityContext): Model;
  /** Every type of record that the abilities write. */
  recordTypes(model: Model | undefined): readonly RecordType[];
  /** Makes a call's changes reach visitors, whichever ability made them. Gives what the agent must know. */
  afterWrite(changes: readonly StepOutcome[], context: AbilityContext): Promise<string[]>;
}
