import { asObject, asStrings, type JsonObject } from '../util/json.js';
import {
  type Ability,
  type AbilityDefinition,
  type Annotations,
  EFFECT_BASES,
  type Effect,
  type EffectBasis,
} from './ability.js';
import type { Origin } from './origin.js';
import { riskOf } from './risk.js';

const DESTRUCTIVE_WORDS = new Set([
  'delete',
  'destroy',
  'discard',
  'drop',
  'erase',
  'prune',
  'purge',
  'remove',
  'revoke',
  'trash',
  'truncate',
  'uninstall',
  'wipe',
]);

/** Words that destroy data in one ability and a cache in the next: they count only if the author is silent. */
const DOUBTFUL_WORDS = new Set(['clean', 'cleanup', 'clear', 'empty', 'flush', 'reset']);

/** Reads a flag as authors write it. Anything else counts as not declared. */
export function readFlag(value: unknown): boolean | undefined {
  const text = typeof value === 'object' ? '' : String(value).toLowerCase();
  if (text === 'true' || text === '1') return true;
  if (text === 'false' || text === '0') return false;
  return undefined;
}

export function readAnnotations(meta: JsonObject): Annotations {
  const declared = asObject(meta.annotations);
  const flag = (key: string, mcpKey: string) => readFlag(declared[key]) ?? readFlag(declared[mcpKey]);
  return {
    readonly: flag('readonly', 'readOnlyHint'),
    destructive: flag('destructive', 'destructiveHint'),
    idempotent: flag('idempotent', 'idempotentHint'),
    dangerous: readFlag(declared.dangerous),
    openWorld: flag('open_world', 'openWorldHint'),
  };
}

/** The words of a name after its namespace. */
export function nameWords(name: string): string[] {
  return name
    .slice(name.indexOf('/') + 1)
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .toLowerCase()
    .split(/[^a-z0-9]+/);
}

/** A guess from the name only ever raises the effect. */
export function inferEffect(
  name: string,
  declared: Annotations,
): { effect: Effect; basis: Exclude<EffectBasis, 'risk'> } {
  if (declared.destructive || declared.dangerous) return { effect: 'destructive', basis: 'annotation' };
  if (declared.readonly) return { effect: 'read', basis: 'annotation' };
  const silent = declared.destructive === undefined;
  const destroys = (word: string) => DESTRUCTIVE_WORDS.has(word) || (silent && DOUBTFUL_WORDS.has(word));
  if (nameWords(name).some(destroys)) return { effect: 'destructive', basis: 'name' };
  return { effect: 'write', basis: silent ? 'unproven' : 'annotation' };
}

/** The effect before config has a say. We know what our own abilities do, so their risk is not guessed. */
export function effectOf(
  definition: AbilityDefinition,
  origin: Origin,
  knownRisk?: string,
): Pick<Ability, 'effect' | 'effectBasis' | 'effectReason'> {
  const { name, description, input_schema, meta } = definition;
  const { effect, basis } = inferEffect(name, readAnnotations(asObject(meta)));
  const risk =
    knownRisk ??
    (effect === 'write' && !origin.shipped && riskOf(name, asStrings(description)[0] ?? '', input_schema));
  return risk
    ? { effect: 'destructive', effectBasis: 'risk', effectReason: `because ${risk}` }
    : { effect, effectBasis: basis, effectReason: EFFECT_BASES[basis] };
}
