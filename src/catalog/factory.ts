import { createHash } from 'node:crypto';
import type { Pack } from '../packs/format.js';
import { asObject, asStrings, type JsonObject } from '../util/json.js';
import { oneLine } from '../util/text.js';
import { WeakCache } from '../util/weak-cache.js';
import { type Ability, type AbilityDefinition, type Card, EFFECT_BASES, type Effect } from './ability.js';
import { buildCard } from './card.js';
import { isDispatcher } from './dispatcher.js';
import { effectOf, readAnnotations } from './effect.js';
import { type Origin, REGISTERED } from './origin.js';
import { type NamePattern, namePattern } from './patterns.js';

/** What config may say about an ability. The card's keys are spelt as in `meta.ai`. */
export interface AbilityOverride {
  readonly effect?: Effect;
  /** From a pack: why the ability is destructive. */
  readonly destructive?: string;
  readonly capability?: string | readonly string[];
  readonly description?: string;
  readonly use_when?: string | readonly string[];
  readonly avoid_when?: string | readonly string[];
  readonly keywords?: string | readonly string[];
  readonly examples?: readonly unknown[];
  readonly errors?: unknown;
  readonly fixed?: JsonObject;
  readonly reveal?: boolean;
  readonly cost?: number;
  readonly backup?: string;
}

export interface CatalogRules {
  /** Group name to the name patterns of its members. */
  readonly defineGroups?: Readonly<Record<string, readonly string[]>>;
  /** Name pattern to override. Where several match, later ones win. */
  readonly abilities?: Readonly<Record<string, AbilityOverride>>;
}

/** Core checks these in its permission callbacks and does not declare them. */
const CORE_CAPABILITIES = new Map([
  ['core/get-site-info', 'manage_options'],
  ['core/get-environment-info', 'manage_options'],
]);

/** Turns definitions into abilities, and hands out one object for equal definitions while any is in use. */
export class AbilityFactory {
  readonly packs: readonly Pack[];
  readonly #groups: readonly (readonly [string, NamePattern[]])[];
  readonly #overrides: readonly (readonly [NamePattern, AbilityOverride])[];
  readonly #built = new WeakCache<Ability>();
  readonly #byDefinition = new WeakMap<AbilityDefinition, Ability>();
  readonly #lists = new WeakCache<readonly Ability[]>();

  constructor(rules: CatalogRules = {}, packs: readonly Pack[] = []) {
    this.packs = packs;
    this.#groups = Object.entries(rules.defineGroups ?? {}).map(([name, list]) => [
      name,
      list.map(namePattern),
    ]);
    // Config comes last, and so wins over a pack.
    this.#overrides = [...packs, rules]
      .flatMap(({ abilities = {} }) => Object.entries<AbilityOverride>(abilities))
      .map(([key, value]) => [namePattern(key), value]);
  }

  create(definition: AbilityDefinition, origin: Origin = REGISTERED): Ability {
    const known = this.#byDefinition.get(definition);
    if (known?.origin.name === origin.name) return known;
    const { name } = definition;
    const override = this.#overrideFor(name);
    const groups = this.#groups
      .filter(([, list]) => list.some((p) => p.matches(name)))
      .map(([group]) => group);
    const hash = digest(JSON.stringify([definition, origin.name, override, groups]));
    const ability = this.#built.obtain(hash, () => derive(definition, origin, override, groups, hash));
    this.#byDefinition.set(ability.definition, ability);
    return ability;
  }

  /** One frozen array for equal lists, so that sites and callers with the same abilities share an index. */
  share(abilities: Ability[]): readonly Ability[] {
    return this.#lists.obtain(digest(abilities.map(({ hash }) => hash).join()), () =>
      Object.freeze(abilities),
    );
  }

  #overrideFor(name: string): AbilityOverride {
    let merged: AbilityOverride = {};
    for (const [pattern, override] of this.#overrides) {
      if (pattern.matches(name))
        merged = { ...merged, ...override, fixed: { ...merged.fixed, ...override.fixed } };
    }
    return merged;
  }
}

function derive(
  definition: AbilityDefinition,
  origin: Origin,
  override: AbilityOverride,
  groups: string[],
  hash: string,
): Ability {
  const { name, input_schema: inputSchema = [], output_schema: outputSchema = [] } = definition;
  const meta = asObject(definition.meta);
  const label = oneLine(text(definition.label) || name, 120);
  const description = text(definition.description) || label;
  const category = oneLine(text(definition.category), 64) || 'uncategorized';
  const annotations = readAnnotations(meta);
  const { type } = asObject(meta.mcp);
  const [firstGroup = category, ...otherGroups] = groups;
  let judged: ReturnType<typeof effectOf> | undefined = override.effect && {
    effect: override.effect,
    effectBasis: 'config',
    effectReason: EFFECT_BASES.config,
  };
  // The risk rules are slow to compile, and a client's handshake seldom needs an effect or a card.
  let card: Card | undefined;
  const judge = () => {
    judged ??= effectOf(definition, origin, override.destructive);
    return judged;
  };
  return Object.freeze({
    name,
    origin,
    namespace: name.split('/', 1)[0] ?? name,
    label,
    category,
    groups: [firstGroup, ...otherGroups] as const,
    kind: type === 'resource' || type === 'prompt' ? type : 'tool',
    annotations,
    get effect() {
      return judge().effect;
    },
    get effectBasis() {
      return judge().effectBasis;
    },
    get effectReason() {
      return judge().effectReason;
    },
    dispatcher: isDispatcher(name, description, inputSchema),
    capabilities: asStrings(override.capability ?? meta.capability ?? CORE_CAPABILITIES.get(name)),
    get card() {
      card ??= buildCard(description, inputSchema, meta, { ...override });
      return card;
    },
    inputSchema,
    outputSchema,
    fixedArguments: override.fixed ?? {},
    revealsSecrets: override.reveal ?? false,
    cost: override.cost ?? 1,
    backup: override.backup,
    meta,
    definition,
    hash,
  });
}

function digest(text: string): string {
  return createHash('sha256').update(text).digest('base64url').slice(0, 22);
}

function text(value: unknown): string {
  return typeof value === 'string' ? value : '';
}
