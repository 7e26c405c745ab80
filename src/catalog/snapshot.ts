import { type ActivePack, activePacks } from '../packs/active.js';
import { asObject, isDeeperThan } from '../util/json.js';
import { oneLine } from '../util/text.js';
import type { Ability, AbilityDefinition } from './ability.js';
import { AbilityFactory } from './factory.js';
import type { Listing } from './listing.js';
import { canonicalName } from './names.js';
import { type Origin, REGISTERED } from './origin.js';

/** WordPress's own names are narrower; this also admits the tools of other MCP servers. */
const USABLE_NAME = /^[\w-]{1,100}(\/[\w-][\w.-]{0,199}){1,4}$/;
const MAX_DEFINITION_DEPTH = 128;

type Facts = Omit<Listing, 'abilities'>;

/** A definition that could not be used. It harms only itself. */
export interface Rejection {
  readonly name: string;
  readonly reason: string;
}

/** What a site's sources held for one caller at one moment. It never changes, so work can be cached against it. */
export class Snapshot {
  readonly abilities: readonly Ability[];
  readonly rejected: readonly Rejection[];
  /** Those of the first listing, with the categories and warnings of all. */
  readonly facts: Facts;
  /** The packs of the site's active plugins. */
  readonly packs: readonly ActivePack[];
  readonly #parts: readonly (Facts & { readonly origin: Origin })[];
  readonly #byName = new Map<string, Ability>();

  /** `earlier` are the rejections of the snapshots that the listings were taken from. */
  constructor(
    listings: Listing | readonly Listing[],
    factory = new AbilityFactory(),
    earlier: readonly Rejection[] = [],
  ) {
    const all = [listings].flat().map((listing) => ({ ...listing, origin: listing.origin ?? REGISTERED }));
    // Of two abilities with one name the first stays, and no plugin may take over one of ours.
    const ranked = all.toSorted((a, b) => Number(!a.origin.shipped) - Number(!b.origin.shipped));
    const rejected = [...earlier];
    for (const { abilities, origin } of ranked) {
      for (const definition of abilities) {
        const reason = this.#objectionTo(definition);
        if (reason) rejected.push({ name: oneLine(JSON.stringify(nameOf(definition)), 120), reason });
        else
          this.#byName.set(definition.name.toLowerCase(), asSeen(factory.create(definition, origin), all[0]));
      }
    }
    this.abilities = factory.share([...this.#byName.values()]);
    this.rejected = rejected;
    this.#parts = all.map(({ abilities, ...facts }) => facts);
    this.facts = {
      ...this.#parts[0],
      categories: ranked.flatMap(({ categories }) => categories),
      warnings: all.flatMap(({ warnings }) => warnings ?? []),
    };
    this.packs = activePacks(factory.packs, this.facts, all[0]?.abilities ?? []);
  }

  /** Finds an ability by `namespace/name` or `namespace__name`, whether or not a caller may see it. */
  get(name: string): Ability | undefined {
    return this.#byName.get(canonicalName(name));
  }

  /** The `state` of that source's listing. */
  stateOf({ name }: Origin): unknown {
    return this.#parts.find(({ origin }) => origin.name === name)?.state;
  }

  /** What went wrong when that source was read. */
  warningsOf({ name }: Origin): readonly string[] {
    return this.#parts.find(({ origin }) => origin.name === name)?.warnings ?? [];
  }

  toListings(): Listing[] {
    return this.#parts.map((part) => ({
      ...part,
      abilities: this.abilities.flatMap(({ origin, definition }) =>
        origin.name === part.origin.name ? definition : [],
      ),
    }));
  }

  equals(other: Snapshot): boolean {
    const rest = (snapshot: Snapshot) => JSON.stringify([snapshot.rejected, snapshot.#parts]);
    return this.abilities === other.abilities && rest(this) === rest(other);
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

/** A plugin's write that the site has seen destroy data is destructive, unless config says otherwise. */
function asSeen(ability: Ability, site: Facts | undefined): Ability {
  // The name comes first, since judging an effect would slow start-up.
  if (!site?.companion?.destructive?.includes(ability.name) || ability.origin.shipped) return ability;
  if (ability.effect !== 'write' || ability.effectBasis === 'config') return ability;
  const effectReason = 'because it has destroyed data on this site';
  return {
    ...ability,
    effect: 'destructive',
    effectBasis: 'risk',
    effectReason,
    hash: `${ability.hash}-seen`,
  };
}

function nameOf(definition: unknown): string {
  const { name } = asObject(definition);
  return typeof name === 'string' ? name : '';
}
