import type { JsonObject } from '../util/json.js';
import type { Origin } from './origin.js';

/** An ability as WordPress's REST API lists it. Only the name can be relied on. */
export interface AbilityDefinition {
  readonly name: string;
  readonly label?: unknown;
  readonly description?: unknown;
  readonly category?: unknown;
  readonly input_schema?: unknown;
  readonly output_schema?: unknown;
  readonly meta?: unknown;
}

/** In rising order of harm. */
export const EFFECTS = ['read', 'write', 'destructive'] as const;
export type Effect = (typeof EFFECTS)[number];

export function exceeds(effect: Effect, ceiling: Effect): boolean {
  return EFFECTS.indexOf(effect) > EFFECTS.indexOf(ceiling);
}

/** Where an effect comes from. `unproven` is a write that does not say whether it destroys anything. */
export type EffectBasis = keyof typeof EFFECT_BASES | 'risk';

export const EFFECT_BASES = {
  annotation: 'from its annotations',
  name: 'guessed from its name',
  config: 'set by config',
  unproven: 'assumed, since its annotations do not say',
} as const;

/** What the author declared; `undefined` where they said nothing. */
export interface Annotations {
  readonly readonly: boolean | undefined;
  readonly destructive: boolean | undefined;
  readonly idempotent: boolean | undefined;
  readonly dangerous: boolean | undefined;
  readonly openWorld: boolean | undefined;
}

export interface Example {
  readonly input: unknown;
  readonly description?: string;
}

/** What an agent needs to know to choose an ability and call it. */
export interface Card {
  /** The opening of the description, short enough for a list. */
  readonly summary: string;
  readonly purpose: string;
  readonly useWhen: readonly string[];
  readonly avoidWhen: readonly string[];
  readonly sideEffects: readonly string[];
  /** The author's advice on how to go about the call. */
  readonly instructions: readonly string[];
  readonly required: readonly string[];
  readonly examples: readonly Example[];
  readonly errors: readonly string[];
  readonly keywords: readonly string[];
  readonly deprecated: boolean;
  readonly replacedBy: string | undefined;
}

/**
 * A definition with config applied and everything derived from it. It holds nothing of a site or a caller,
 * so one object can serve every snapshot that has the same definition.
 */
export interface Ability {
  readonly name: string;
  readonly origin: Origin;
  readonly namespace: string;
  readonly label: string;
  readonly category: string;
  /** Its category, or the configured groups that match it. Never empty. */
  readonly groups: readonly [string, ...string[]];
  readonly kind: 'tool' | 'resource' | 'prompt';
  readonly annotations: Annotations;
  readonly effect: Effect;
  readonly effectBasis: EffectBasis;
  /** The basis in words, to follow the effect in a sentence. */
  readonly effectReason: string;
  /** It runs another ability by name, and so would get round every filter. */
  readonly dispatcher: boolean;
  /** The user needs all of these, as far as anyone has declared. */
  readonly capabilities: readonly string[];
  readonly card: Card;
  /** As PHP wrote it, unrepaired. `[]` means that there is none. */
  readonly inputSchema: unknown;
  readonly outputSchema: unknown;
  /** Set by config. They leave the schema that a model sees, and it cannot change them. */
  readonly fixedArguments: Readonly<JsonObject>;
  /** Config lets secrets in its results through. */
  readonly revealsSecrets: boolean;
  /** What one call counts against a caller's budget of calls. */
  readonly cost: number;
  /** The ability that config names for when this one is failing. */
  readonly backup: string | undefined;
  readonly meta: Readonly<JsonObject>;
  readonly definition: AbilityDefinition;
  /** Equal for equal definitions from one origin under equal config. */
  readonly hash: string;
}
