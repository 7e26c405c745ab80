import type { Ability } from '../../catalog/ability.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import type { JsonObject } from '../../util/json.js';
import type { AbilityContext } from '../../writes/context.js';
import type { PlannedStep } from '../../writes/plan.js';
import type { Difference, Verdict } from '../../writes/record-type.js';
import { packedBehaviour } from './packed/behaviour.js';
import { type RouteRules, rulesFor } from './packed/rules.js';
import { routeOf } from './run.js';
import { unpackedBehaviour } from './unpacked.js';

/** Gives the value with its secrets masked. */
export type Mask = (value: JsonObject, ability: Ability) => JsonObject;

/** A derived ability, with all that is known of it on one site. */
export interface KnownRoute {
  readonly ability: Ability;
  readonly snapshot: Snapshot;
  readonly rules: RouteRules;
  readonly mask: Mask;
}

/** How a route gives and takes its record. A pack says so. Without one, we go by what the route declares and answers. */
export interface Behaviour {
  /** The fields of an answer, in the form that the route takes them. Secrets are still among them. */
  valuesOf(details: JsonObject): JsonObject;
  /** Whether sending this value would store what it was read from. */
  isWritable(name: string, value: unknown, details: JsonObject): boolean;
  /** The whole value that a call asks for, where it gives only a part of an object or a list. */
  complete(name: string, given: unknown, stored: unknown): unknown;
  /** The arguments of an update. Those that are undefined are left out. */
  argumentsOf(step: PlannedStep<JsonObject>): JsonObject;
  /** Throws if the step is known to damage data, and names the losses that can be seen coming. */
  losses(step: PlannedStep<JsonObject>, context: AbilityContext): Promise<string[]>;
  /** Undefined leaves a difference to the general rules. */
  judge(difference: Difference<JsonObject>): Promise<Verdict | undefined>;
}

export function knownRoute(ability: Ability, snapshot: Snapshot, mask: Mask): KnownRoute {
  return { ability, snapshot, mask, rules: rulesFor(snapshot.packs, routeOf(ability)) };
}

export function behaviourOf(known: KnownRoute): Behaviour {
  return known.rules.record ? packedBehaviour(known) : unpackedBehaviour(known.ability);
}
