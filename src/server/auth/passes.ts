import { randomBytes } from 'node:crypto';
import type { Scope } from '../../config/schema.js';
import type { Credentials } from '../../sources/wordpress/credentials.js';
import type { Vault } from '../../store/vault.js';
import { digestOf } from './digest.js';

const KEY = /^wpa_([0-9a-f]{12})_[\w-]{43}$/;
const ID = /^[0-9a-f]{12}$/;

/** Every area of the store whose values are sealed. */
export const SEALED_AREAS = ['passes', 'accounts', 'oauth'] as const;

/** An API key or an OAuth grant: leave to act with stored credentials, within limits. */
export interface Pass {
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

type Terms = Omit<Pass, 'id' | 'kind' | 'created' | 'digest'>;

/** A pass is read on every request, and its accounts, which may be thousands, only for a new connection. */
export class Passes {
  readonly #vault: Vault;

  constructor(vault: Vault) {
    this.#vault = vault;
  }

  /** The key is given out this once. */
  async issueKey(
    terms: Omit<Terms, 'caller'>,
    accounts: readonly Account[],
  ): Promise<{ pass: Pass; key: string }> {
    const id = newId();
    const key = `wpa_${id}_${randomBytes(32).toString('base64url')}`;
    return {
      key,
      pass: await this.#add(
        { ...terms, id, kind: 'key', caller: `key-${id}`, digest: digestOf(key) },
        accounts,
      ),
    };
  }

  issueGrant(terms: Terms, account: Account): Promise<Pass> {
    return this.#add({ ...terms, id: newId(), kind: 'oauth' }, [account]);
  }

  async get(id: string): Promise<Pass | undefined> {
    return ID.test(id) ? this.#vault.get(`passes/${id}`) : undefined;
  }

  async ofKey(key: string): Promise<Pass | undefined> {
    const pass = await this.get(idOfKey(key) ?? '');
    return pass?.digest === digestOf(key) ? pass : undefined;
  }

  async accountsOf({ id }: Pass): Promise<Account[]> {
    return (await this.#vault.get<Account[]>(`accounts/${id}`)) ?? [];
  }

  /** Oldest first. */
  async all(): Promise<Pass[]> {
    return (await this.#vault.list<Pass>('passes')).sort((a, b) => a.created - b.created);
  }

  /** Gives the accounts that it held. */
  async revoke({ id }: Pass): Promise<Account[]> {
    await this.#vault.take(`passes/${id}`);
    return (await this.#vault.take<Account[]>(`accounts/${id}`)) ?? [];
  }

  async #add(terms: Omit<Pass, 'created'>, accounts: readonly Account[]): Promise<Pass> {
    const pass = { ...terms, created: Date.now() };
    await this.#vault.set(`accounts/${pass.id}`, accounts, pass.expires);
    await this.#vault.set(`passes/${pass.id}`, pass, pass.expires);
    return pass;
  }
}

export function idOfKey(text: string): string | undefined {
  return KEY.exec(text)?.[1];
}

function newId(): string {
  return randomBytes(6).toString('hex');
}
