import { type Adapter, type AdapterPayload, errors } from 'oidc-provider';
import type { Store } from '../../../store/store.js';
import type { Vault } from '../../../store/vault.js';
import { digestOf } from '../digest.js';

/** Anyone may register a client, so one that nobody signs in to is forgotten. */
const UNUSED_CLIENT_SECONDS = 7 * 24 * 3600;

export interface StorageParts {
  readonly store: Store;
  readonly vault: Vault;
  onTokenIssued(accountId: string, expires: number): Promise<void>;
  onGrantEnded(accountId: string): Promise<void>;
}

/** Keeps one of oidc-provider's models: sealed, and under a digest of its id, since the id of a token is the token. */
export class ModelStorage implements Adapter {
  readonly #model: string;
  readonly #parts: StorageParts;

  constructor(model: string, parts: StorageParts) {
    this.#model = model;
    this.#parts = parts;
  }

  async upsert(id: string, payload: AdapterPayload, seconds = UNUSED_CLIENT_SECONDS): Promise<void> {
    // No browser stays signed in here: WordPress says who the person is, for each grant.
    if (this.#model !== 'Session')
      await this.#parts.vault.set(this.#key(id), payload, Date.now() + seconds * 1000);
    if (/Token$/.test(this.#model) && payload.accountId)
      await this.#parts.onTokenIssued(payload.accountId, Date.now() + seconds * 1000);
  }

  find(id: string): Promise<AdapterPayload | undefined> {
    return this.#parts.vault.get(this.#key(id));
  }

  /** Of two instances that get the same code at once, one wins. */
  async consume(id: string): Promise<void> {
    const payload = await this.find(id);
    const seconds = (payload?.exp ?? 0) - Date.now() / 1000;
    if (seconds <= 0 || (await this.#parts.store.increment(`${this.#key(id)}-uses`, 1, 60_000)) > 1)
      throw new errors.InvalidGrant('it has been used');
    await this.upsert(id, { ...payload, consumed: Math.floor(Date.now() / 1000) }, seconds);
  }

  async destroy(id: string): Promise<void> {
    const payload = await this.#parts.vault.take<AdapterPayload>(this.#key(id));
    if (this.#model === 'Grant' && payload?.accountId) await this.#parts.onGrantEnded(payload.accountId);
  }

  /** A token is worth nothing without our own grant, which ends with the provider's. */
  async revokeByGrantId(): Promise<void> {}

  async findByUid(): Promise<undefined> {}

  async findByUserCode(): Promise<undefined> {}

  #key(id: string): string {
    return `oauth/${this.#model}/${digestOf(id)}`;
  }
}
