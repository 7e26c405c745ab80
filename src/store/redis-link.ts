import { setTimeout as sleep } from 'node:timers/promises';
import type { RedisClientType } from '@redis/client';

const TIMEOUT_MS = 2000;
const RETRY_AFTER_MS = 500;

export interface RedisLinkOptions {
  warn(message: string): void;
  /** Makes the error that a command rejects with while the server cannot serve it. */
  unavailable(message: string): Error;
}

/**
 * The connection to Redis. No command is queued while it is down or sent again after it broke, so one that has
 * failed cannot take effect much later.
 */
export class RedisLink {
  readonly #url: string;
  readonly #options: RedisLinkOptions;
  #client: RedisClientType | undefined;
  #connecting: Promise<RedisClientType> | undefined;
  #failure: { readonly error: Error; readonly at: number } | undefined;
  /** Errors of writes that a server refused because it is no longer the primary. */
  readonly #demoted = new WeakSet<Error>();
  #closed = false;

  constructor(url: string, options: RedisLinkOptions) {
    this.#url = url;
    this.#options = options;
  }

  async run<T>(command: (client: RedisClientType) => Promise<T>): Promise<T> {
    const client = this.#client?.isReady ? this.#client : await this.#reconnect();
    return this.#inTime(client, command(client)).catch(async (error) => {
      if (!this.#demoted.has(error)) throw error;
      // A replica has run nothing, so the command may go to whichever server the address leads to now.
      const next = this.#client?.isReady ? this.#client : await this.#reconnect(true);
      return this.#inTime(next, command(next));
    });
  }

  async close(): Promise<void> {
    this.#closed = true;
    const client = (await this.#connecting?.catch(() => undefined)) ?? this.#client;
    if (client?.isOpen) await Promise.race([client.close(), sleep(TIMEOUT_MS, undefined, { ref: false })]);
  }

  #reconnect(atOnce = false): Promise<RedisClientType> {
    if (this.#closed) throw this.#options.unavailable('The store is closed.');
    if (!atOnce && this.#failure && performance.now() - this.#failure.at < RETRY_AFTER_MS)
      throw this.#failure.error;
    this.#connecting ??= this.#connect().finally(() => {
      this.#connecting = undefined;
    });
    return this.#connecting;
  }

  async #connect(): Promise<RedisClientType> {
    const { createClient } = await import('@redis/client');
    const client: RedisClientType = createClient({
      url: this.#url,
      disableOfflineQueue: true,
      socket: { reconnectStrategy: false, connectTimeout: TIMEOUT_MS },
    });
    // The command that meets the fault reports it.
    client.on('error', () => {});
    await this.#inTime(client, client.connect());
    if (this.#failure) this.#options.warn('The store can be reached again.');
    this.#failure = undefined;
    this.#client = client;
    return client;
  }

  async #inTime<T>(client: RedisClientType, work: Promise<T>): Promise<T> {
    let timedOut = false;
    // Destroying the client rejects all that waits on it.
    const timer = setTimeout(() => {
      timedOut = true;
      if (client.isOpen) client.destroy();
    }, TIMEOUT_MS);
    try {
      return await work;
    } catch (cause) {
      const { code, message } = cause as NodeJS.ErrnoException;
      const reason = timedOut ? `no answer in ${TIMEOUT_MS / 1000} s` : (code ?? message);
      const error = this.#options.unavailable(`The shared store cannot be used (${reason}).`);
      if (isReadOnly(cause)) {
        this.#demoted.add(error);
        // Commands that are under way get their own answers first.
        if (client.isOpen) void client.close();
        if (this.#client === client) this.#client = undefined;
      } else if (client.isReady) throw error;
      if (!this.#failure) this.#options.warn(error.message);
      this.#failure = { error, at: performance.now() };
      throw error;
    } finally {
      clearTimeout(timer);
    }
  }
}

/** In a transaction, the refusal of one command shows as the abort of all. */
function isReadOnly(error: unknown): boolean {
  return /^(READONLY|EXECABORT)\b/.test((error as Error).message);
}
