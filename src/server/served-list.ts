import { ProtocolError, ProtocolErrorCode } from './sdk.js';

/** Large enough for a client that never asks for a second page to get all that it could use. */
const PAGE_SIZE = 500;

/** The tools, the resources or the prompts: served in pages, and announced when they change. */
export class ServedList<Item> {
  readonly #items: () => Promise<readonly Item[]>;
  readonly #announce: () => Promise<void>;
  /** As the client last knew them, in JSON. */
  #known: string | undefined;

  constructor(items: () => Promise<readonly Item[]>, announce: () => Promise<void>) {
    this.#items = items;
    this.#announce = announce;
  }

  async page(cursor: string | undefined): Promise<{ items: Item[]; nextCursor: string | undefined }> {
    if (cursor && !/^\d{1,9}$/.test(cursor))
      throw new ProtocolError(ProtocolErrorCode.InvalidParams, 'Invalid cursor.');
    const all = await this.#items();
    if (!cursor) this.#known = JSON.stringify(all);
    const end = Number(cursor || 0) + PAGE_SIZE;
    return { items: all.slice(end - PAGE_SIZE, end), nextCursor: end < all.length ? String(end) : undefined };
  }

  /** A client that has never asked for the list has nothing to be told. */
  async announceIfChanged(): Promise<void> {
    if (this.#known === undefined) return;
    const now = JSON.stringify(await this.#items());
    if (now === this.#known) return;
    this.#known = now;
    await this.#announce();
  }
}
