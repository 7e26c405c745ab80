import type { Vault } from '../../../store/vault.js';
import type { Host } from '../../host.js';
import type { Account, Grants } from '../grants.js';
import { withdrawPassword } from '../withdraw.js';

const RETRY_AFTER_MS = 6 * 3_600_000;
/** A password that its owner has revoked fails every try, and security plugins count those. */
const MOST_TRIES = 4;

interface Expiry {
  /** The grant's id, which a sign-in has from the moment that WordPress gives the password. */
  readonly id: string;
  readonly account: Account;
  readonly due: number;
  readonly tries?: number;
}

/** Deletes at WordPress each application password that no sign-in or token can use any longer. */
export class PasswordExpiry {
  readonly #host: Host;
  readonly #vault: Vault;
  readonly #grants: Grants;

  constructor({ host, vault, grants }: { host: Host; vault: Vault; grants: Grants }) {
    this.#host = host;
    this.#vault = vault;
    this.#grants = grants;
  }

  /** The record itself never expires, since it must outlast the grant. */
  set(expiry: Expiry): Promise<void> {
    return this.#vault.set(`withdrawals/${expiry.id}`, expiry);
  }

  /** A token that lasts until `until` has been issued for the grant. */
  async extend(id: string, until: number): Promise<void> {
    const grant = await this.#grants.get(id);
    const [account] = grant ? await this.#grants.accountsOf(grant) : [];
    const { due = 0 } = (await this.#vault.get<Expiry>(`withdrawals/${id}`)) ?? {};
    if (account && until > due)
      await this.set({ id, account, due: Math.min(until, grant?.expires ?? until) });
  }

  /** Gives each grant that an earlier release made a record. */
  async adopt(): Promise<void> {
    for (const { id, kind, expires } of await this.#grants.all())
      if (kind === 'oauth' && expires && !(await this.#vault.get(`withdrawals/${id}`)))
        await this.extend(id, expires);
  }

  async sweep(): Promise<void> {
    for (const { id, due } of await this.#vault.list<Expiry>('withdrawals')) {
      // Of several instances, one takes it.
      const expiry = due < Date.now() && (await this.#vault.take<Expiry>(`withdrawals/${id}`));
      if (expiry && expiry.due >= Date.now()) await this.set(expiry);
      else if (expiry) await this.end(expiry);
    }
  }

  async end({ id, account, tries = 1 }: Omit<Expiry, 'due'>): Promise<void> {
    await this.#grants.revoke({ id });
    if (!(await withdrawPassword(this.#host, account)) && tries < MOST_TRIES)
      await this.set({ id, account, due: Date.now() + RETRY_AFTER_MS, tries: tries + 1 });
  }
}
