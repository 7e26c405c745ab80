import { randomBytes } from 'node:crypto';
import type { Scope } from '../../config/schema.js';
import type { Credentials } from '../../sources/wordpress/credentials.js';
import type { Vault } from '../../store/vault.js';
import { digestOf } from './digest.js';

const KEY = /^wpa_([0-9a-f]{12})_[\w-]{43}$/;
const ID = /^[0-9a-f]{12}$/;

/** Every area of the store whose values are sealed. */
export const SEALED_AREAS = ['passes', 'accounts', 'oauth', 'passwords'] as const;

/** An API key or an OAuth grant: permission to act with stored credentials, within limits. */
export interface Grant {
  readonly id: string;
  readonly kind: 'key' | 'oauth';
  readonly name: string;
  readonly caller: string;
  readonly created: number;
  readonly expires?: number | undefined;
  /** Of an API key, which is not stored. */
  readonly digest?: string;
  readonly profile?: string | undefined;
  readonly scope?: Scope;
  /** The other MCP servers that it may use beside the shared ones. */
  readonly servers?: readonly string[];
}

export interface Account {
  /** The site's address. */
  readonly home: string;
  readonly user: string | undefined;
  readonly credentials: Credentials;
}

type GrantOptions = Omit<Grant, 'id' | 'kind' | 'created' | 'digest'>;

/** A grant is read on every request, and its accounts, which may be thousands, only for a new connection. */
export class Grants {
  readonly #vault: Vault;

  constructor(vault: Vault) {
    this.#vault = vault;
  }

  /** The key is given out this once. */
  async issueKey(
    details: Omit<GrantOptions, 'caller'>,
    accounts: readonly Account[],
  ): Promise<{ grant: Grant; key: string }> {
    const id = newId();
    const key = `wpa_${id}_${randomBytes(32).toString('base64url')}`;
    return {
      key,
      grant: await this.#add(
        { ...details, id, kind: 'key', caller: `key-${id}`, digest: digestOf(key) },
        accounts,
      ),
    };
  }

  issueGrant(id: string, details: GrantOptions, account: Account): Promise<Grant> {
    return this.#add({ ...details, id, kind: 'oauth' }, [account]);
  }

  async get(id: string): Promise<Grant | undefined> {
    return ID.test(id) ? this.#vault.get(`passes/${id}`) : undefined;
  }

  async ofKey(key: string): Promise<Grant | undefined> {
    const grant = await this.get(idOfKey(key) ?? '');
    return grant?.digest === digestOf(key) ? grant : undefined;
  }

  async accountsOf({ id }: Grant): Promise<Account[]> {
    return (await this.#vault.get<Account[]>(`accounts/${id}`)) ?? [];
  }

  /** Oldest first. */
  async all(): Promise<Grant[]> {
    return (await this.#vault.list<Grant>('passes')).sort((a, b) => a.created - b.created);
  }

  /** Gives the accounts that it held. */
  async revoke({ id }: Pick<Grant, 'id'>): Promise<Account[]> {
    await this.#vault.take(`passes/${id}`);
    await this.#vault.take(`passwords/${id}`);
    return (await this.#vault.take<Account[]>(`accounts/${id}`)) ?? [];
  }

  async #add(details: Omit<Grant, 'created'>, accounts: readonly Account[]): Promise<Grant> {
    const grant = { ...details, created: Date.now() };
    await this.#vault.set(`accounts/${grant.id}`, accounts, grant.expires);
    await this.#vault.set(`passes/${grant.id}`, grant, grant.expires);
    return grant;
  }
}

export function idOfKey(text: string): string | undefined {
  return KEY.exec(text)?.[1];
}

export function newId(): string {
  return randomBytes(6).toString('hex');
}
