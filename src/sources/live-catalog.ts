import { isDeepStrictEqual } from 'node:util';
import type { Ability } from '../catalog/ability.js';
import type { AbilityFactory } from '../catalog/factory.js';
import { Snapshot } from '../catalog/snapshot.js';
import type { Source } from '../catalog/source.js';
import { type AdapterError, asAdapterError, messageOf } from '../util/errors.js';
import { within } from '../util/waiting.js';
import type { Catalog } from './catalog.js';
import type { CredentialCheck } from './credential-check.js';
import type { ListingCache } from './listing-cache.js';

/** How old a listing may be where the source can be asked cheaply, so that a toggle in wp-admin soon holds. */
const POLL_AFTER_MS = 3000;
/** The longest that an answer waits for a newer listing when it has an older one. */
const WAIT_FOR_NEWER_MS = 2000;
const RETRY_AFTER_MS = 3000;

export interface LiveCatalogOptions {
  readonly source: Source;
  /** Asked on every use, so that changed config costs nothing for a site until it is used. */
  factory(): AbilityFactory;
  readonly cache?: ListingCache | undefined;
  /** Nothing is served unless this has lately passed. */
  readonly check?: CredentialCheck | undefined;
  readonly refreshMs: number;
  readonly warn: (message: string) => void;
}

/** Keeps the newest snapshot of a source. It reads the source only while it is used. */
export class LiveCatalog implements Catalog {
  readonly source: Source;
  readonly #options: LiveCatalogOptions;
  readonly #listeners = new Set<() => void>();
  readonly #closed = new AbortController();
  #factory: AbilityFactory;
  #snapshot: Snapshot | undefined;
  #problem: AdapterError | undefined;
  #restored: Promise<void> | undefined;
  #reading: Promise<void> | undefined;
  #saving: Promise<void> | undefined;
  #loadedAt = Number.NEGATIVE_INFINITY;
  #checkedAt = Number.NEGATIVE_INFINITY;
  /** Something has happened, since the last load began, that may have changed the source. */
  #doubted = false;
  #changeExpected = false;

  constructor(options: LiveCatalogOptions) {
    this.source = options.source;
    this.#options = options;
    this.#factory = options.factory();
  }

  get snapshot(): Snapshot | undefined {
    this.#followConfig();
    return this.#options.check?.holds === false ? undefined : this.#snapshot;
  }

  get problem(): AdapterError | undefined {
    return this.#problem;
  }

  async current(): Promise<Snapshot> {
    const isFirstUse = !this.#restored;
    await this.#open();
    if (!this.#snapshot) return this.load();
    // Loading the HTTP client would hold up the handshake. The next use reads the source.
    if (isFirstUse) return this.#snapshot;
    if (this.#isDue()) void this.#read();
    return this.#snapshot;
  }

  async fresh(): Promise<Snapshot> {
    const snapshot = await this.current();
    const pollDue = snapshot.facts.pollable && this.#age(this.#checkedAt) > POLL_AFTER_MS;
    if ((pollDue || this.#doubted) && !this.#failedLately()) void this.#read();
    // A source that is failing is not waited for, so that search stays quick while a site is down.
    if ((pollDue || this.#changeExpected) && !this.#problem) await within(WAIT_FOR_NEWER_MS, this.#reading);
    return this.#snapshot ?? snapshot;
  }

  async settled(): Promise<Snapshot> {
    this.#changeExpected ||= this.#doubted;
    return this.#changeExpected ? this.fresh() : this.current();
  }

  async inDate(): Promise<Snapshot> {
    const snapshot = await this.current();
    if (this.#isDue()) await this.#read();
    return this.#snapshot ?? snapshot;
  }

  async load(): Promise<Snapshot> {
    await this.#open();
    if (!this.#reading) this.#doubted = true;
    await this.#read();
    if (this.#problem || !this.#snapshot) throw this.#problem;
    return this.#snapshot;
  }

  doubt(): void {
    this.#doubted = true;
  }

  expectChange(): void {
    this.#doubted = true;
    this.#changeExpected = true;
    void this.#read();
  }

  unlisted(name: string): Ability | undefined {
    const definition = this.source.unlisted?.(name);
    return definition && this.#factory.create(definition);
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  async close(): Promise<void> {
    this.#closed.abort();
    await this.#reading;
    await this.#saving;
  }

  async #open(): Promise<void> {
    await this.#options.check?.pass();
    await this.#restore();
    this.#followConfig();
  }

  #followConfig(): void {
    const factory = this.#options.factory();
    if (factory === this.#factory) return;
    this.#factory = factory;
    this.#snapshot &&= new Snapshot(this.#snapshot.toListing(), factory, this.#snapshot.rejected);
  }

  #restore(): Promise<void> {
    this.#restored ??= (async () => {
      const listing = await this.#options.cache?.read();
      if (listing) this.#publish(new Snapshot(listing, this.#factory));
    })();
    return this.#restored;
  }

  /** Never rejects. Callers share the read that is under way. */
  #read(): Promise<void> {
    this.#reading ??= this.#readUntilSure().finally(() => {
      this.#reading = undefined;
    });
    return this.#reading;
  }

  async #readUntilSure(): Promise<void> {
    const { signal } = this.#closed;
    try {
      // A load that began before a write may have missed its effect.
      do await this.#readOnce(signal);
      while (this.#doubted && this.#changeExpected);
      this.#problem = undefined;
    } catch (error) {
      const problem = asAdapterError(error);
      const news = problem.message !== this.#problem?.message && this.#snapshot && !signal.aborted;
      if (news) this.#options.warn(`Using the last known catalogue. ${problem.message}`);
      this.#problem = problem;
    }
    this.#checkedAt = performance.now();
    this.#changeExpected = false;
  }

  async #readOnce(signal: AbortSignal): Promise<void> {
    const previous = this.#snapshot;
    const due = this.#doubted || this.#age(this.#loadedAt) > this.#options.refreshMs;
    this.#doubted = false;
    if (!due && previous?.facts.pollable && (await this.source.unchanged?.(previous, signal))) return;

    const listing = await this.source.load(previous, signal);
    const next = new Snapshot(listing, this.#factory);
    this.#loadedAt = performance.now();
    if (this.#snapshot && isSame(this.#snapshot, next)) return;
    this.#publish(next);
    this.#saving = this.#options.cache
      ?.write(next.toListing())
      .catch((error) => this.#options.warn(`The catalogue could not be cached: ${messageOf(error)}`));
  }

  #publish(snapshot: Snapshot): void {
    this.#snapshot = snapshot;
    for (const listener of this.#listeners) listener();
  }

  #age(since: number): number {
    return performance.now() - since;
  }

  #isDue(): boolean {
    return this.#age(this.#loadedAt) > this.#options.refreshMs && !this.#failedLately();
  }

  #failedLately(): boolean {
    return this.#problem !== undefined && this.#age(this.#checkedAt) < RETRY_AFTER_MS;
  }
}

/** An unchanged source keeps its snapshot, and with it every index and verdict built on that. */
function isSame(a: Snapshot, b: Snapshot): boolean {
  return (
    a.abilities.length === b.abilities.length &&
    a.abilities.every((ability, index) => ability.hash === b.abilities[index]?.hash) &&
    isDeepStrictEqual(a.rejected, b.rejected) &&
    JSON.stringify(a.facts) === JSON.stringify(b.facts)
  );
}
