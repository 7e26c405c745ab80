import type { Ability } from '../catalog/ability.js';
import type { Snapshot } from '../catalog/snapshot.js';
import type { Catalog } from '../sources/catalog.js';
import type { PreparedCall } from '../sources/source.js';
import { SiteError } from '../util/errors.js';

const REMEMBER_REFUSALS_MS = 5 * 60_000;
const RECENT_CALLS = 8;
/** Words in the names of writes that tend to add or remove abilities, post types or rights. */
const RESHAPES_SITE = /plugin|theme|module|feature|abilit|activat|install|post-type|taxonom|role|capabilit/;

/** One site as one credential reaches it, with what calls have taught about it. */
export class Site {
  /** What the `site` argument and the lock file call it. */
  readonly name: string;
  /** The same for every caller, so health and the audit log go by it. */
  readonly address: string;
  readonly catalog: Catalog;
  readonly #refusedUntil = new Map<string, number>();
  #refused: ReadonlySet<string> = new Set();
  #recent: readonly string[] = [];

  constructor(name: string, address: string, catalog: Catalog) {
    this.name = name;
    this.address = address;
    this.catalog = catalog;
  }

  /** The abilities that WordPress has lately refused. It is the same object until that changes. */
  get refused(): ReadonlySet<string> {
    for (const [name, until] of this.#refusedUntil) if (until < Date.now()) this.#setRefusal(name, false);
    return this.#refused;
  }

  /** The abilities that ran last, newest first. */
  get recent(): readonly string[] {
    return this.#recent;
  }

  /** Throws if the ability's source cannot send the call as asked. */
  prepare(ability: Ability, input: unknown, snapshot: Snapshot, fields?: readonly string[]): PreparedCall {
    return this.catalog.prepare(ability, input, snapshot, fields);
  }

  /** Learns from a call that was sent. `error` is undefined if it succeeded. */
  observe(ability: Ability, error: unknown, { isPlanned = false } = {}): void {
    const refusal = error instanceof SiteError && error.fault === 'refused' ? error : undefined;
    if (!error) this.#recent = [ability.name, ...this.#recent].slice(0, RECENT_CALLS);
    // Other 403s come from the ability's own code, which the user was allowed to run.
    if (!error || refusal?.code === 'rest_ability_cannot_execute') this.#setRefusal(ability.name, !!refusal);

    const vanished =
      /^(rest_(ability_(not_found|invalid_method)|no_route)|ability_(switched_off|changed))$/.test(
        refusal?.code ?? '',
      );
    const wrote = ability.effect !== 'read' && !refusal;
    const likely = vanished || RESHAPES_SITE.test(ability.name);
    // What a planned write changes is known, so only the likely ones cost a reload.
    if (vanished || (wrote && (likely || !isPlanned))) this.catalog.invalidate(ability.origin, { likely });
  }

  #setRefusal(name: string, refused: boolean): void {
    if (refused) this.#refusedUntil.set(name, Date.now() + REMEMBER_REFUSALS_MS);
    else if (!this.#refusedUntil.delete(name)) return;
    this.#refused = new Set(this.#refusedUntil.keys());
  }
}
