import { asObject, isDeeperThan } from '../util/json.js';
import { oneLine } from '../util/text.js';
import type { Ability, AbilityDefinition } from './ability.js';
import { AbilityFactory } from './factory.js';
import type { Listing } from './listing.js';
import { canonicalName } from './names.js';

/** WordPress's own names are narrower; this also admits the tools of other MCP servers. */
const USABLE_NAME = /^[\w-]{1,100}(\/[\w-][\w.-]{0,199}){1,4}$/;
const MAX_DEFINITION_DEPTH = 128;

/** A definition that could not be used. It harms only itself. */
export interface Rejection {
  readonly name: string;
  readonly reason: string;
}

/** What one source held for one caller at one moment. It never changes, so work can be cached against it. */
export class Snapshot {
  readonly abilities: readonly Ability[];
  readonly rejected: readonly Rejection[];
  readonly facts: Omit<Listing, 'abilities'>;
  readonly #byName = new Map<string, Ability>();

  /** `earlier` are the rejections of the snapshots that the listing was made from. */
  constructor(
    { abilities, ...facts }: Listing,
    factory = new AbilityFactory(),
    earlier: readonly Rejection[] = [],
  ) {
    const rejected = [...earlier];
    for (const definition of abilities) {
      const reason = this.#objectionTo(definition);
      if (reason) rejected.push({ name: oneLine(JSON.stringify(nameOf(definition)), 120), reason });
      else this.#add(factory.create(definition));
    }
    this.abilities = factory.share([...this.#byName.values()]);
    this.rejected = rejected;
    this.facts = facts;
  }

  /** Finds an ability by `namespace/name` or `namespace__name`, whether or not a caller may see it. */
  get(name: string): Ability | undefined {
    return this.#byName.get(canonicalName(name));
  }

  isBuiltin(ability: Ability): boolean {
    return this.facts.builtins?.names.includes(ability.name) ?? false;
  }

  toListing(): Listing {
    return { ...this.facts, abilities: this.abilities.map((ability) => ability.definition) };
  }

  #add(ability: Ability): void {
    this.#byName.set(ability.name.toLowerCase(), ability);
  }

  #objectionTo(definition: AbilityDefinition): string | undefined {
    const name = nameOf(definition);
    if (!USABLE_NAME.test(name)) return 'its name is not of the form namespace/name';
    if (this.#byName.has(name.toLowerCase())) return 'an earlier ability has the same name';
    if (isDeeperThan(definition, MAX_DEFINITION_DEPTH))
      return `it nests more than ${MAX_DEFINITION_DEPTH} levels`;
    return undefined;
  }
}

function nameOf(definition: unknown): string {
  const { name } = asObject(definition);
  return typeof name === 'string' ? name : '';
}
