import type { Ability, AbilityDefinition } from '../../catalog/ability.js';
import type { Listing } from '../../catalog/listing.js';
import { DERIVED } from '../../catalog/origin.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import type { RestClient } from '../../site/rest.js';
import { AdapterError, messageOf, SiteError } from '../../util/errors.js';
import { asObject, type JsonObject, valueAt } from '../../util/json.js';
import { likelyMeant, oneLine } from '../../util/text.js';
import type { RecordType } from '../../writes/record-type.js';
import type { PreparedCall, Source } from '../source.js';
import { type Derived, deriveAbilities } from './definitions.js';
import { planDelete } from './delete.js';
import {
  availableNamespaces,
  cleanNamespace,
  findNamespace,
  isReserved,
  newestVersions,
} from './namespaces.js';
import { requirePlainNumbers } from './numbers.js';
import { recordTypeOf } from './record-type.js';
import { type Mask, typeNameOf } from './records.js';
import { requestFor } from './request.js';
import { fetchRoutes } from './rest-index.js';
import { routeOf, runRoute, withPageSize } from './run.js';
import { planUpdate } from './update.js';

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

type SiteFacts = Pick<Listing, 'namespaces' | 'companion'>;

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
    const namespaces = this.#turnedOn(site);
    const warnings = named.flatMap((typed) => objectionTo(typed, site.namespaces ?? []) ?? []);
    // A plugin that comes or goes may add routes to another's namespace.
    const key = JSON.stringify([namespaces, schemas, site.namespaces]);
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
    const derived = deriveAbilities(routes.flat(), schemas);
    if (failed.length === 0) this.#last = { key, until: performance.now() + maxAgeMs, derived };
    const kept = (previous?.abilities ?? [])
      .filter(
        (ability) => ability.origin.name === DERIVED.name && failed.includes(routeOf(ability).namespace),
      )
      .map(({ definition }) => definition);
    return { ...derived, abilities: [...derived.abilities, ...kept], warnings };
  }

  prepare(ability: Ability, given: unknown, snapshot: Snapshot): PreparedCall {
    const { facts } = snapshot;
    const route = routeOf(ability);
    // The listing may be older than the config.
    if (!this.#turnedOn(facts).includes(route.namespace))
      throw new AdapterError('ability_hidden', `The routes of ${route.namespace} have been turned off.`);
    const input = withPageSize(ability, asObject(given));
    requirePlainNumbers(input);
    const request = requestFor(route, input, facts.namespaces ?? []);
    const type = recordTypeOf(ability, snapshot, this.#mask);
    const plan = type
      ? planUpdate(ability, type, input, this.#mask)
      : planDelete(ability, snapshot, input, request, this.#mask);
    if (plan) return { client: this.#rest, plan };
    return {
      client: this.#rest,
      send: (rest, signal) => runRoute(rest, ability, input, { ...request, signal }),
    };
  }

  recordType(name: string, snapshot: Snapshot): RecordType | undefined {
    const writesIt = (each: Ability) =>
      each.origin.name === DERIVED.name && routeOf(each).kind === 'update' && typeNameOf(each) === name;
    // Changes of version 1 name the type after its ability.
    const ability = name.startsWith('route:') ? snapshot.abilities.find(writesIt) : snapshot.get(name);
    const isOn =
      ability?.origin.name === DERIVED.name &&
      this.#turnedOn(snapshot.facts).includes(routeOf(ability).namespace);
    return isOn ? recordTypeOf(ability, snapshot, this.#mask) : undefined;
  }

  /** What the newest version of each namespace that is off would offer. Each is read once. */
  async turnedOff({ facts }: Snapshot): Promise<AbilityDefinition[]> {
    const on = this.#turnedOn(facts);
    const off = newestVersions(availableNamespaces(facts.namespaces ?? [])).filter(
      (each) => !on.includes(each),
    );
    const lists = off.slice(0, MOST_OTHER_NAMESPACES).map((namespace) => {
      const list = this.#others.get(namespace) ?? this.#readPaths(namespace);
      this.#others.set(namespace, list);
      return list;
    });
    return (await Promise.all(lists)).flat();
  }

  #turnedOn({ namespaces = [], companion }: SiteFacts): string[] {
    const named = [...this.#settings().namespaces, ...(companion?.toggles.routes ?? [])];
    const available = availableNamespaces(namespaces);
    return [...new Set(named.flatMap((typed) => findNamespace(typed, available) ?? []))];
  }

  #read(namespace: string, signal: AbortSignal | undefined) {
    return fetchRoutes(this.#rest, namespace, { schemas: true, signal }).catch((error) => {
      // One broken schema callback fails the whole index.
      if (!(error instanceof SiteError) || error.fault !== 'crashed') throw error;
      return fetchRoutes(this.#rest, namespace, { schemas: false, signal });
    });
  }

  async #readPaths(namespace: string): Promise<AbilityDefinition[]> {
    const routes = await fetchRoutes(this.#rest, namespace, { schemas: false }).catch((error) => {
      if (error.fault === 'unreached') this.#others.delete(namespace);
      return [];
    });
    return deriveAbilities(routes).abilities.map(({ name, label, description, meta }) => ({
      name,
      label,
      description,
      meta: { annotations: valueAt(meta, 'annotations'), route: { namespace } },
    }));
  }
}

function objectionTo(typed: string, all: readonly string[]): string | undefined {
  const available = availableNamespaces(all);
  if (findNamespace(typed, available)) return undefined;
  const opening = `--routes ${oneLine(typed, 80)} is left out`;
  if (isReserved(cleanNamespace(typed)))
    return `${opening}: its routes would get round the checks of the built-in abilities, and the filters.`;
  const meant = likelyMeant(cleanNamespace(typed), available);
  const others = newestVersions(available).slice(0, 20).join(', ') || 'none';
  return `${opening}: the site has no such namespace. ${meant ? `Did you mean ${meant}?` : `Its plugins have: ${others}.`}`;
}
