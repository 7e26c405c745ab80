import type { JsonObject } from '../util/json.js';
import type { AbilityDefinition } from './ability.js';
import type { Category, UserFacts } from './listing.js';
import type { RestClient, TextChange } from './source.js';

export interface BuiltinContext {
  /** Already bound to the call's cancellation. */
  readonly rest: RestClient;
  readonly user: UserFacts | undefined;
}

/** An ability that the adapter carries out itself, over core's REST API. */
export interface Builtin {
  readonly definition: AbilityDefinition;
  /** `input` has been checked against the definition's schema. */
  run(input: JsonObject, context: BuiltinContext): Promise<unknown>;
  preview?(input: JsonObject, context: BuiltinContext): Promise<readonly TextChange[]>;
}

/** `Model` is what the abilities need to know of a site, such as its post types. It is cached as JSON. */
export interface BuiltinSet<Model> {
  readonly categories: readonly Category[];
  survey(rest: RestClient): Promise<Model>;
  /** Without a model, those abilities that need none. */
  abilities(model: Model | undefined): readonly Builtin[];
}
