import type { Ability, AbilityDefinition } from '../../catalog/ability.js';
import type { Listing } from '../../catalog/listing.js';
import { DERIVED } from '../../catalog/origin.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import type { Pack } from '../../packs/format.js';
import type { RestClient } from '../../site/rest.js';
import { AdapterError, messageOf, SiteError } from '../../util/errors.js';
import { asObject, type JsonObject, valueAt } from '../../util/json.js';
import { likelyMeant, oneLine } from '../../util/text.js';
import type { RecordType } from '../../writes/record-type.js';
import type { PreparedCall, SiteListing, Source } from '../source.js';
import { knownRoute, type Mask } from './behaviour.js';
import { type Derived, deriveAbilities } from './definitions.js';
import {
  availableNamespaces,
  cleanNamespace,
  findNamespace,
  isAuto,
  isReserved,
  namespacesNamed,
  newestVersions,
  withAuto,
} from './namespaces.js';
import { prepareCall } from './prepare.js';
import { recordTypeOf } from './record-type.js';
import { typeNameOf } from './records.js';
import { fetchRoutes } from './rest-index.js';
import { routeOf } from './run.js';

/** Reading more would hold up the search that asked. */
const MOST_OTHER_NAMESPACES = 40;

export interface RouteSettings {
  /** The namespaces that config names. An administrator can name more in wp-admin. */
  readonly namespaces: readonly string[];
  /** Input schemas by ability name. */
  readonly schemas: Readonly<Record<string, JsonObject>>;
  /** How long an index is used before it is read again. */
  readonly maxAgeMs: number;
}

type SiteFacts = Partial<Pick<SiteListing, 'namespaces' | 'companion' | 'packs'>>;

/** Abilities derived from the REST routes of plugins. It sends no request until a namespace is named. */
export class RouteSource implements Source {
  readonly origin = DERIVED;
  readonly #rest: RestClient;
  readonly #settings: () => RouteSettings;
  readonly #mask: Mask;
  #last: { readonly key: string; readonly until: number; readonly derived: Derived } | undefined;
  readonly #others = new Map<string, Promise<readonly AbilityDefinition[]>>();

  constructor(rest: RestClient, settings: () => RouteSettings, mask: Mask) {
    this.#rest = rest;
    this.#settings = settings;
    this.#mask = mask;
  }

  async load(previous: Snapshot | undefined, signal?: AbortSignal, site: SiteFacts = {}): Promise<Listing> {
    const { namespaces: named, schemas, maxAgeMs } = this.#settings();
    const { packs = [] } = site;
    const namespaces = this.#turnedOn(site);
    const whole = this.#turnedOn({ ...site, packs: [] });
    const warnings = named.flatMap((typed) => objectionTo(typed, site.namespaces ?? []) ?? []);
    // A plugin that comes or goes may add routes to another's namespace.
    const key = JSON.stringify([namespaces, whole, schemas, site.namespaces, packs.map(({ slug }) => slug)]);
    if (this.#last?.key === key && performance.now() < this.#last.until)
      return { ...this.#last.derived, warnings };

    const failed: string[] = [];
    const routes = await Promise.all(
      namespaces.map((namespace) =>
        this.#read(namespace, signal).catch((error) => {
          signal?.throwIfAborted();
          failed.push(namespace);
          warnings.push(`The routes of ${namespace} could not be read: ${messageOf(error)}`);
          return [];
        }),
      ),
    );
    const derived = onlyOffered(deriveAbilities(routes.flat(), schemas, packs), whole);
    if (failed.length === 0) this.#last = { key, until: performance.now() + maxAgeMs, derived };
    const kept = (previous?.abilities ?? [])
      .filter(
        (ability) => ability.origin.name === DERIVED.name && failed.includes(routeOf(ability).namespace),
      )
      .map(({ definition }) => definition);
    return { ...derived, abilities: [...derived.abilities, ...kept], warnings };
  }

  prepare(
    ability: Ability,
    given: unknown,
    snapshot: Snapshot,
    fields: readonly string[] = [],
  ): PreparedCall {
    const route = routeOf(ability);
    // The listing may be older than the config.
    if (!this.#isOn(ability, snapshot))
      throw new AdapterError('ability_hidden', `The routes of ${route.namespace} have been turned off.`);
    return {
      client: this.#rest,
      ...prepareCall(knownRoute(ability, snapshot, this.#mask), asObject(given), fields),
    };
  }

  recordType(name: string, snapshot: Snapshot): RecordType | undefined {
    const writesIt = (each: Ability) =>
      each.origin.name === DERIVED.name && routeOf(each).kind === 'update' && typeNameOf(each) === name;
    // Changes of version 1 name the type after its ability.
    const ability = name.startsWith('route:') ? snapshot.abilities.find(writesIt) : snapshot.get(name);
    const isOn = ability?.origin.name === DERIVED.name && this.#isOn(ability, snapshot);
    return isOn ? recordTypeOf(knownRoute(ability, snapshot, this.#mask)) : undefined;
  }

  /** What the newest version of each namespace that is off would offer. Each is read once. */
  async turnedOff({ facts, packs }: Snapshot): Promise<AbilityDefinition[]> {
    const skipped = [
      ...this.#turnedOn({ ...facts, packs }),
      ...packs.flatMap(({ routes }) => routes?.copies ?? []),
    ];
    const available = availableNamespaces(facts.namespaces ?? []);
    const offered = withAuto(['auto'], packs).filter((each) => available.includes(each));
    const off = [...new Set([...offered, ...newestVersions(available)])].filter(
      (each) => !skipped.includes(each),
    );
    const lists = off.slice(0, MOST_OTHER_NAMESPACES).map((namespace) => {
      const list = this.#others.get(namespace) ?? this.#readPaths(namespace, packs);
      this.#others.set(namespace, list);
      return list;
    });
    return (await Promise.all(lists)).flat();
  }

  #turnedOn({ namespaces = [], companion, packs = [] }: SiteFacts): string[] {
    const named = [...withAuto(this.#settings().namespaces, packs), ...(companion?.toggles.routes ?? [])];
    return namespacesNamed(named, namespaces);
  }

  #isOn(ability: Ability, { facts, packs }: Snapshot): boolean {
    const { namespace, offered } = routeOf(ability);
    return this.#turnedOn({ ...facts, packs: offered ? packs : [] }).includes(namespace);
  }

  #read(namespace: string, signal: AbortSignal | undefined) {
    return fetchRoutes(this.#rest, namespace, { schemas: true, signal }).catch((error) => {
      // One broken schema callback fails the whole index.
      if (!(error instanceof SiteError) || error.fault !== 'crashed') throw error;
      return fetchRoutes(this.#rest, namespace, { schemas: false, signal });
    });
  }

  async #readPaths(namespace: string, packs: readonly Pack[]): Promise<AbilityDefinition[]> {
    const routes = await fetchRoutes(this.#rest, namespace, { schemas: false }).catch((error) => {
      if (error.fault === 'unreached') this.#others.delete(namespace);
      return [];
    });
    return deriveAbilities(routes, {}, packs).abilities.map(({ name, label, description, meta }) => ({
      name,
      label,
      description,
      meta: { ...asObject(meta), route: { namespace, offered: valueAt(meta, 'route.offered') } },
    }));
  }
}

/** Of a namespace that is on only through `auto`, leaves the routes that its pack offers. */
function onlyOffered({ abilities, categories }: Derived, whole: readonly string[]): Derived {
  const kept = abilities.filter(({ meta }) => {
    const { namespace, offered } = asObject(valueAt(meta, 'route'));
    return offered || whole.includes(String(namespace));
  });
  return {
    abilities: kept,
    categories: categories.filter(({ slug }) => kept.some(({ category }) => category === slug)),
  };
}

function objectionTo(typed: string, all: readonly string[]): string | undefined {
  const available = availableNamespaces(all);
  if (isAuto(typed) || findNamespace(typed, available)) return undefined;
  const opening = `--routes ${oneLine(typed, 80)} is left out`;
  if (isReserved(cleanNamespace(typed)))
    return `${opening}: its routes would get round the checks of the built-in abilities, and the filters.`;
  const meant = likelyMeant(cleanNamespace(typed), available);
  const others = newestVersions(available).slice(0, 20).join(', ') || 'none';
  return `${opening}: the site has no such namespace. ${meant ? `Did you mean ${meant}?` : `Its plugins have: ${others}.`}`;
}
