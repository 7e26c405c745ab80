import { createCipheriv, createDecipheriv, hkdfSync, randomBytes } from 'node:crypto';
import type { Store } from './store.js';

const CIPHER = 'aes-256-gcm';
const NONCE_BYTES = 12;
const TAG_BYTES = 16;

interface Envelope {
  readonly version: 1;
  readonly key: string;
  readonly expires?: number | undefined;
  /** The nonce, the tag and the text, in base64. */
  readonly sealed: string;
}

/** Encrypted values in a store. Each is bound to its key, so one cannot be put in another's place. */
export class Vault {
  readonly #store: Store;
  readonly #keys: readonly [Buffer, ...Buffer[]];

  /** The first secret seals, and any of them opens. */
  constructor(store: Store, [current, ...earlier]: readonly [string, ...string[]]) {
    const derive = (secret: string) =>
      Buffer.from(hkdfSync('sha256', secret, '', 'wp-abilities vault 1', 32));
    this.#store = store;
    this.#keys = [derive(current), ...earlier.map(derive)];
  }

  /** Undefined also for a value that none of the secrets opens. */
  async get<T>(key: string): Promise<T | undefined> {
    return this.#open(key, envelopeOf(await this.#store.get(key)));
  }

  async take<T>(key: string): Promise<T | undefined> {
    return this.#open(key, envelopeOf(await this.#store.take(key)));
  }

  /** `expires` is a time, in milliseconds. */
  async set(key: string, value: unknown, expires?: number): Promise<void> {
    const nonce = randomBytes(NONCE_BYTES);
    const cipher = createCipheriv(CIPHER, this.#keys[0], nonce).setAAD(Buffer.from(key));
    const text = Buffer.concat([cipher.update(JSON.stringify(value)), cipher.final()]);
    const sealed = Buffer.concat([nonce, cipher.getAuthTag(), text]).toString('base64');
    const envelope: Envelope = { version: 1, key, expires, sealed };
    await this.#store.set(key, JSON.stringify(envelope), expires && expires - Date.now());
  }

  /** How many records no secret opens, and `list` so leaves out. */
  async unreadable(area: string): Promise<number> {
    return (await this.#envelopes(area)).filter(
      (envelope) => this.#open(envelope.key, envelope) === undefined,
    ).length;
  }

  async list<T>(area: string): Promise<T[]> {
    return (await this.#envelopes(area)).flatMap((envelope) => this.#open<T>(envelope.key, envelope) ?? []);
  }

  /** Seals an area again with the first secret. */
  async reseal(area: string): Promise<{ resealed: number; unreadable: number }> {
    const counts = { resealed: 0, unreadable: 0 };
    for (const { key } of await this.#envelopes(area)) {
      // Read afresh, so that what was revoked since the list was made is not put back.
      const envelope = envelopeOf(await this.#store.get(key));
      if (!envelope) continue;
      const value = this.#open(key, envelope);
      if (value !== undefined) await this.set(key, value, envelope.expires);
      counts[value === undefined ? 'unreadable' : 'resealed']++;
    }
    return counts;
  }

  async #envelopes(area: string): Promise<Envelope[]> {
    return (await this.#store.list(area)).flatMap((text) => envelopeOf(text) ?? []);
  }

  #open<T>(key: string, envelope: Envelope | undefined): T | undefined {
    if (envelope?.version !== 1) return undefined;
    const bytes = Buffer.from(envelope.sealed, 'base64');
    for (const secret of this.#keys) {
      try {
        const decipher = createDecipheriv(CIPHER, secret, bytes.subarray(0, NONCE_BYTES), {
          authTagLength: TAG_BYTES,
        });
        decipher.setAAD(Buffer.from(key)).setAuthTag(bytes.subarray(NONCE_BYTES, NONCE_BYTES + TAG_BYTES));
        const text = Buffer.concat([
          decipher.update(bytes.subarray(NONCE_BYTES + TAG_BYTES)),
          decipher.final(),
        ]);
        return JSON.parse(text.toString());
      } catch {
        // Another secret may have sealed it.
      }
    }
    return undefined;
  }
}

function envelopeOf(text: string | undefined): Envelope | undefined {
  return text === undefined ? undefined : JSON.parse(text);
}
