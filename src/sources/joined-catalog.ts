import type { Ability } from '../catalog/ability.js';
import type { AbilityFactory } from '../catalog/factory.js';
import { Snapshot } from '../catalog/snapshot.js';
import type { AdapterError } from '../util/errors.js';
import type { Catalog } from './catalog.js';
import type { Upstream } from './mcp/upstream.js';

type Part = Snapshot | string | undefined;

/** A site's catalogue with the tools of other MCP servers added. Each is read on its own, and fails on its own. */
export class JoinedCatalog implements Catalog {
  readonly #site: Catalog;
  readonly #upstreams: readonly Upstream[];
  readonly #factory: () => AbilityFactory;
  #joined: { readonly parts: readonly Part[]; readonly snapshot: Snapshot } | undefined;

  constructor(site: Catalog, upstreams: readonly Upstream[], factory: () => AbilityFactory) {
    this.#site = site;
    this.#upstreams = upstreams;
    this.#factory = factory;
  }

  readonly source: Catalog['source'] = {
    prepare: (ability, input, snapshot) => {
      const upstream = this.#upstreams.find(({ catalog }) => catalog.snapshot?.get(ability.name) === ability);
      return (upstream?.catalog ?? this.#site).source.prepare(ability, input, snapshot);
    },
  };

  get snapshot(): Snapshot | undefined {
    const own = this.#site.snapshot;
    return own && this.#join(own);
  }

  get problem(): AdapterError | undefined {
    return this.#site.problem;
  }

  current(): Promise<Snapshot> {
    return this.#withUpstreams(this.#site.current());
  }

  fresh(): Promise<Snapshot> {
    return this.#withUpstreams(this.#site.fresh());
  }

  settled(): Promise<Snapshot> {
    return this.#withUpstreams(this.#site.settled());
  }

  inDate(): Promise<Snapshot> {
    return this.#withUpstreams(this.#site.inDate());
  }

  async load(): Promise<Snapshot> {
    const [own] = await Promise.all([this.#site.load(), ...this.#upstreams.map((each) => each.load())]);
    return this.#join(own);
  }

  doubt(): void {
    this.#site.doubt();
  }

  expectChange(): void {
    this.#site.expectChange();
  }

  unlisted(name: string): Ability | undefined {
    return this.#site.unlisted(name);
  }

  onChange(listener: () => void): () => void {
    const stops = [this.#site, ...this.#upstreams.map(({ catalog }) => catalog)].map((catalog) =>
      catalog.onChange(listener),
    );
    return () => {
      for (const stop of stops) stop();
    };
  }

  async #withUpstreams(reading: Promise<Snapshot>): Promise<Snapshot> {
    const [own] = await Promise.all([reading, ...this.#upstreams.map((each) => each.glance())]);
    return this.#join(own);
  }

  #join(own: Snapshot): Snapshot {
    const others = this.#upstreams.flatMap(({ catalog }) => catalog.snapshot ?? []);
    const troubles = this.#upstreams.flatMap(({ trouble }) => trouble ?? []);
    const parts = [own, ...others, ...troubles];
    const known = this.#joined;
    if (known?.parts.length === parts.length && known.parts.every((part, at) => part === parts[at]))
      return known.snapshot;

    const all = [own, ...others];
    const listing = {
      ...own.facts,
      // The site's come first, so that no other server can take over one of their names.
      abilities: all.flatMap(({ abilities }) => abilities.map(({ definition }) => definition)),
      categories: all.flatMap(({ facts }) => facts.categories),
      warnings: [...all.flatMap(({ facts }) => facts.warnings ?? []), ...troubles],
    };
    const rejected = all.flatMap((snapshot) => snapshot.rejected);
    this.#joined = { parts, snapshot: new Snapshot(listing, this.#factory(), rejected) };
    return this.#joined.snapshot;
  }
}
