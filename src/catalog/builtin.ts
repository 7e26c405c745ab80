import type { JsonObject } from '../util/json.js';
import type { AbilityDefinition } from './ability.js';
import type { Category } from './listing.js';
import type { Plan, PlanContext, RecordType } from './plan.js';
import type { RestClient } from './source.js';

/** An ability that the adapter carries out itself, over core's REST API. `input` has been checked against its schema. */
export type Builtin = { readonly definition: AbilityDefinition } & (
  | { run(input: JsonObject, context: PlanContext): Promise<unknown> }
  | { plan(input: JsonObject, context: PlanContext): Promise<Plan> }
);

/** `Model` is what the abilities need to know of a site, such as its post types. It is cached as JSON. */
export interface BuiltinSet<Model> {
  readonly categories: readonly Category[];
  survey(rest: RestClient): Promise<Model>;
  /** Without a model, those abilities that need none. */
  abilities(model: Model | undefined): readonly Builtin[];
  /** What one call may know of the site. It is the same object if that is everything. */
  narrow(model: Model, input: JsonObject, context: PlanContext): Model;
  /** Every type of record that the abilities write. */
  recordTypes(model: Model | undefined): readonly RecordType[];
}
