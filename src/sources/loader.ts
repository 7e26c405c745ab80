import { setMaxListeners } from 'node:events';
import type { AbilityFactory } from '../catalog/factory.js';
import type { Listing } from '../catalog/listing.js';
import { Snapshot } from '../catalog/snapshot.js';
import { activePacks } from '../packs/active.js';
import { type AdapterError, asAdapterError, messageOf } from '../util/errors.js';
import { within } from '../util/waiting.js';
import type { CredentialCheck } from './credential-check.js';
import type { ListingCache } from './listing-cache.js';
import type { Source } from './source.js';

/** How old a listing may be where the source can be asked cheaply, so that a toggle in wp-admin soon holds. */
const POLL_AFTER_MS = 3000;
/** The longest that an answer waits for a routine poll, when it has an older listing. */
const WAIT_FOR_POLL_MS = 2000;
/** The same where a change is expected. The older listing would deny an ability that a write has just added. */
const WAIT_FOR_CHANGE_MS = 30_000;
const RETRY_AFTER_MS = 3000;

/** What a read waits for. With nothing in memory or on disk, every read waits for the source. */
export type Freshness =
  /** Nothing. */
  | 'cached'
  /** A load where a change is expected, and for a moment a poll where polling is cheap. */
  | 'recent'
  /** The same, and for the changes that any write may have made. */
  | 'after-writes'
  /** A load, if the listing is older than `--refresh`. */
  | 'unexpired'
  /** A new load. Only this one rejects in place of giving the last known snapshot. */
  | 'reloaded';

export interface SourceLoaderOptions {
  /** The first one says who the site and the user are. */
  readonly sources: readonly [Source, ...Source[]];
  /** Asked on every use, so that changed config costs nothing for a site until it is used. */
  factory(): AbilityFactory;
  readonly cache?: ListingCache | undefined;
  /** Nothing is served unless this has lately passed. */
  readonly check?: CredentialCheck | undefined;
  readonly refreshMs: number;
  readonly warn: (message: string) => void;
}

/** Keeps the newest snapshot of sources that are read together. It reads them only while it is used. */
export class SourceLoader {
  readonly sources: readonly [Source, ...Source[]];
  readonly #options: SourceLoaderOptions;
  readonly #listeners = new Set<() => void>();
  readonly #closed = new AbortController();
  #factory: AbilityFactory;
  #settings: string;
  #snapshot: Snapshot | undefined;
  #problem: AdapterError | undefined;
  #restored: Promise<void> | undefined;
  #refreshing: Promise<void> | undefined;
  #saving: Promise<void> | undefined;
  #loadedAt = Number.NEGATIVE_INFINITY;
  #checkedAt = Number.NEGATIVE_INFINITY;
  #confirmedAt = Number.NEGATIVE_INFINITY;
  /** Something has happened, since the last load began, that may have changed the source. */
  #stale = false;
  /** The load that is under way began after such an event, so the snapshot is still from before it. */
  #catchingUp = false;
  #changeExpected = false;

  constructor(options: SourceLoaderOptions) {
    this.sources = options.sources;
    this.#options = options;
    // Each request of a load listens to it, and there is one for each namespace that is on.
    setMaxListeners(0, this.#closed.signal);
    this.#factory = options.factory();
    this.#settings = this.#sourceSettings();
  }

  get snapshot(): Snapshot | undefined {
    this.#followConfig();
    return this.#options.check?.isValid === false ? undefined : this.#snapshot;
  }

  get problem(): AdapterError | undefined {
    return this.#problem;
  }

  /** When the source was asked, the last time that it gave the snapshot or said that it still held. */
  get confirmedAt(): number {
    return this.#confirmedAt;
  }

  async read(freshness: Freshness): Promise<Snapshot> {
    const isFirstUse = !this.#restored;
    await this.#options.check?.verify();
    await this.#restore();
    this.#followConfig();
    if (freshness === 'reloaded' || !this.#snapshot) return this.#reload();
    // Loading the HTTP client would hold up the handshake. The next use reads the source.
    if (freshness === 'cached' && isFirstUse) return this.#snapshot;

    if (freshness === 'after-writes') this.#changeExpected ||= this.#stale || this.#catchingUp;
    const checks = freshness === 'recent' || freshness === 'after-writes';
    const expired = this.#age(this.#loadedAt) > this.#options.refreshMs;
    const pollDue = this.#snapshot.facts.pollable && this.#age(this.#checkedAt) > POLL_AFTER_MS;
    if ((expired || (checks && (pollDue || this.#stale))) && !this.#failedLately()) void this.#refresh();
    if (freshness === 'unexpired' && expired) await this.#refreshing;
    // A source that is failing is not waited for, so that search stays quick while a site is down.
    if (checks && (pollDue || this.#changeExpected) && !this.#problem)
      await within(this.#changeExpected ? WAIT_FOR_CHANGE_MS : WAIT_FOR_POLL_MS, this.#refreshing);
    return this.#snapshot;
  }

  /** The sources may have changed. If that is `likely` they are loaded now, and the next search waits for it. */
  invalidate({ likely }: { readonly likely: boolean }): void {
    this.#stale = true;
    this.#changeExpected ||= likely;
    if (likely) void this.#refresh();
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#refreshing;
    await this.#saving;
  }

  async #reload(): Promise<Snapshot> {
    if (!this.#refreshing) this.#stale = true;
    await this.#refresh();
    if (this.#problem || !this.#snapshot) throw this.#problem;
    return this.#snapshot;
  }

  #sourceSettings(): string {
    return JSON.stringify(this.sources.map(({ cacheKey }) => cacheKey));
  }

  #followConfig(): void {
    const settings = this.#sourceSettings();
    if (settings !== this.#settings) {
      this.#settings = settings;
      this.invalidate({ likely: true });
    }
    const factory = this.#options.factory();
    if (factory === this.#factory) return;
    this.#factory = factory;
    this.#snapshot &&= new Snapshot(this.#snapshot.toListings(), factory, this.#snapshot.rejected);
  }

  #restore(): Promise<void> {
    this.#restored ??= (async () => {
      const listings = await this.#options.cache?.read();
      if (listings) this.#publish(new Snapshot(listings, this.#factory));
    })();
    return this.#restored;
  }

  /** Never rejects. Callers share the read that is under way. */
  #refresh(): Promise<void> {
    this.#refreshing ??= this.#refreshUntilSure().finally(() => {
      this.#refreshing = undefined;
    });
    return this.#refreshing;
  }

  async #refreshUntilSure(): Promise<void> {
    const { signal } = this.#closed;
    try {
      // A load that began before a write may have missed its effect.
      do await this.#refreshOnce(signal);
      while (this.#stale && this.#changeExpected);
      this.#problem = undefined;
    } catch (error) {
      const problem = asAdapterError(error);
      const news = problem.message !== this.#problem?.message && this.#snapshot && !signal.aborted;
      if (news) this.#options.warn(`Using the last known catalogue. ${problem.message}`);
      this.#problem = problem;
    }
    this.#checkedAt = performance.now();
    this.#catchingUp = false;
    this.#changeExpected = false;
  }

  async #refreshOnce(signal: AbortSignal): Promise<void> {
    const previous = this.#snapshot;
    const due = this.#stale || this.#age(this.#loadedAt) > this.#options.refreshMs;
    this.#catchingUp ||= this.#stale;
    this.#stale = false;
    const askedAt = performance.now();
    const poll = !due && previous?.facts.pollable ? this.sources[0].unchanged?.(previous, signal) : undefined;
    // Whatever the fault, the full load that follows will meet it and name it.
    const isUnchanged = await poll?.catch(() => false);
    const listings = isUnchanged ? undefined : await this.#loadAll(previous, signal);
    this.#confirmedAt = askedAt;
    if (!listings) return;

    const next = new Snapshot(listings, this.#factory);
    this.#loadedAt = performance.now();
    // An unchanged site keeps its snapshot, and with it every index and verdict built on that.
    if (this.#snapshot?.equals(next)) return;
    this.#publish(next);
    this.#saving = this.#options.cache
      ?.write(next.toListings())
      .catch((error) => this.#options.warn(`The catalogue could not be cached: ${messageOf(error)}`));
  }

  async #loadAll(previous: Snapshot | undefined, signal: AbortSignal): Promise<Listing[]> {
    const [first, ...others] = this.sources;
    const site = { ...(await first.load(previous, signal)), origin: first.origin };
    const packs = activePacks(this.#factory.packs, site, site.abilities);
    const listings = others.map(async (source) => {
      const { origin } = source;
      try {
        return { ...(await source.load(previous, signal, { ...site, packs })), origin };
      } catch (error) {
        signal.throwIfAborted();
        const last = previous?.toListings().find((listing) => listing.origin?.name === origin.name);
        const warnings = [`The ${origin.name} abilities could not be read: ${messageOf(error)}`];
        return { abilities: [], categories: [], ...last, origin, warnings };
      }
    });
    return [site, ...(await Promise.all(listings))];
  }

  #publish(snapshot: Snapshot): void {
    this.#snapshot = snapshot;
    for (const listener of this.#listeners) listener();
  }

  #age(since: number): number {
    return performance.now() - since;
  }

  #failedLately(): boolean {
    return this.#problem !== undefined && this.#age(this.#checkedAt) < RETRY_AFTER_MS;
  }
}
