import type { Ability } from '../catalog/ability.js';
import type { AbilityFactory } from '../catalog/factory.js';
import type { Origin } from '../catalog/origin.js';
import { Snapshot } from '../catalog/snapshot.js';
import { AdapterError } from '../util/errors.js';
import type { RecordType } from '../writes/record-type.js';
import type { Freshness, SourceLoader } from './loader.js';
import type { Upstream } from './mcp/upstream.js';
import type { PreparedCall, Source } from './source.js';
import { type Switches, type SwitchNeed, SwitchReader } from './switch-reader.js';

/** The abilities of one site, from all its sources. Other MCP servers are read on their own, and fail on their own. */
export class Catalog {
  readonly #site: SourceLoader;
  readonly #switches: SwitchReader;
  readonly #upstreams: readonly Upstream[];
  readonly #loaders: readonly SourceLoader[];
  readonly #factory: () => AbilityFactory;
  #joined: { readonly parts: readonly unknown[]; readonly snapshot: Snapshot } | undefined;

  constructor(site: SourceLoader, upstreams: readonly Upstream[], factory: () => AbilityFactory) {
    this.#site = site;
    this.#switches = new SwitchReader(site);
    this.#upstreams = upstreams;
    this.#loaders = [site, ...upstreams.map(({ loader }) => loader)];
    this.#factory = factory;
  }

  /** What is in memory. */
  get snapshot(): Snapshot | undefined {
    const own = this.#site.snapshot;
    return own && this.#join(own);
  }

  /** Why the last attempt to read the site failed, if it did. */
  get problem(): AdapterError | undefined {
    return this.#site.problem;
  }

  async read(freshness: Freshness): Promise<Snapshot> {
    const [own] = await Promise.all([
      this.#site.read(freshness),
      freshness !== 'cached' && this.importCode(),
      ...this.#upstreams.map((upstream) => upstream.read(freshness)),
    ]);
    return this.#join(own);
  }

  /** Imports what the sources need to run a call. */
  async importCode(): Promise<void> {
    await Promise.all(this.#site.sources.map((source) => source.importCode?.()));
  }

  /** What a write may be judged by now. */
  async switches(need: SwitchNeed): Promise<Switches> {
    const { snapshot, until } = await this.#switches.read(need);
    return { snapshot: this.#join(snapshot), until };
  }

  invalidate(origin: Origin, change: { readonly likely: boolean }): void {
    this.#find(origin).loader.invalidate(change);
  }

  prepare(ability: Ability, input: unknown, snapshot: Snapshot, fields?: readonly string[]): PreparedCall {
    return this.#find(ability.origin).source.prepare(ability, input, snapshot, fields);
  }

  recordType(name: string, snapshot: Snapshot): RecordType | undefined {
    return this.#site.sources.flatMap((source) => source.recordType?.(name, snapshot) ?? [])[0];
  }

  async afterWrite(...args: Parameters<NonNullable<Source['afterWrite']>>): Promise<string[]> {
    return (await Promise.all(this.#site.sources.map((source) => source.afterWrite?.(...args) ?? []))).flat();
  }

  /** An ability that a source can run for `site_info` although it does not list it. */
  unlisted(name: string): Ability | undefined {
    return this.#site.sources.flatMap((source) => {
      const definition = source.unlisted?.(name);
      return definition ? this.#factory().create(definition, source.origin) : [];
    })[0];
  }

  /** The abilities that sources would list if an admin turned them on. They cannot be run. */
  async turnedOff(): Promise<readonly Ability[]> {
    const { snapshot, sources } = this.#site;
    const lists = await Promise.all(
      sources.map((source) => (snapshot && source.turnedOff?.(snapshot)) ?? []),
    );
    return new Snapshot({ abilities: lists.flat(), categories: [] }, this.#factory()).abilities;
  }

  /** Returns a function that unsubscribes. */
  onChange(listener: () => void): () => void {
    const stops = this.#loaders.map((loader) => loader.onChange(listener));
    return () => {
      for (const stop of stops) stop();
    };
  }

  #find({ name }: Origin) {
    for (const loader of this.#loaders) {
      const source = loader.sources.find(({ origin }) => origin.name === name);
      if (source) return { loader, source };
    }
    throw new AdapterError('ability_not_found', `This site no longer has ${name} abilities.`);
  }

  #join(own: Snapshot): Snapshot {
    if (this.#upstreams.length === 0) return own;
    const all = [own, ...this.#upstreams.flatMap(({ loader }) => loader.snapshot ?? [])];
    const warnings = this.#upstreams.flatMap(({ warning }) => warning ?? []);
    const parts = [...all, ...warnings];
    const known = this.#joined;
    if (known?.parts.length === parts.length && known.parts.every((part, at) => part === parts[at]))
      return known.snapshot;
    const listings = all.flatMap((each) => each.toListings());
    const notes = { origin: { name: 'servers' }, abilities: [], categories: [], warnings };
    const rejected = all.flatMap((each) => each.rejected);
    this.#joined = { parts, snapshot: new Snapshot([...listings, notes], this.#factory(), rejected) };
    return this.#joined.snapshot;
  }
}
