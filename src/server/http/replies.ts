import { randomUUID } from 'node:crypto';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Store } from '../../store/store.js';
import { asObject } from '../../util/json.js';
import { isJSONRPCNotification, isJSONRPCRequest, type RequestId, type Transport } from '../sdk.js';

const POLL_EVERY_MS = 150;
const KEPT_MS = 60_000;
const LONGEST_WAIT_MS = 15 * 60_000;
const MOST_CHARACTERS = 16_384;
const PUBLIC_ID = /^[0-9a-f-]{36}$/;

/**
 * An older client answers a question in a request of its own, which may reach another instance than the one that
 * asked. So answers travel through the store, under ids that no two instances share.
 */
export class Replies {
  readonly #store: Store;
  readonly #session: string;
  /** The id that the client knows, by the one that the SDK gave. */
  readonly #awaited = new Map<RequestId, string>();

  /** `session` stands for the session and its owner. */
  constructor(store: Store, session: string) {
    this.#store = store;
    this.#session = session;
  }

  static isReply(message: unknown): boolean {
    const { method, result, error } = asObject(message);
    return method === undefined && (result !== undefined || error !== undefined);
  }

  /** What cannot be an answer to a question of ours is dropped, as the SDK drops it. */
  async post(reply: unknown): Promise<void> {
    const { id } = asObject(reply);
    const text = JSON.stringify(reply);
    if (typeof id === 'string' && PUBLIC_ID.test(id) && text.length <= MOST_CHARACTERS)
      await this.#store.set(this.#key(id), text, KEPT_MS);
  }

  /** Call it once the transport is connected. */
  relay(transport: Transport): void {
    const { onclose } = transport;
    const send = transport.send.bind(transport);
    transport.onclose = () => {
      this.#awaited.clear();
      onclose?.();
    };
    transport.send = (message, options) => {
      if (isJSONRPCRequest(message)) {
        const id = randomUUID();
        this.#awaited.set(message.id, id);
        void this.#collect(message.id, id, transport);
        return send({ ...message, id }, options);
      }
      if (!isJSONRPCNotification(message) || message.method !== 'notifications/cancelled')
        return send(message, options);
      const ownId = message.params?.requestId as RequestId;
      const requestId = this.#awaited.get(ownId);
      this.#awaited.delete(ownId);
      return send({ ...message, params: { ...message.params, requestId } }, options);
    };
  }

  async #collect(ownId: RequestId, id: string, transport: Transport): Promise<void> {
    const deadline = performance.now() + LONGEST_WAIT_MS;
    while (this.#awaited.has(ownId) && performance.now() < deadline) {
      await sleep(POLL_EVERY_MS, undefined, { ref: false });
      const text = await this.#store.take(this.#key(id)).catch(() => undefined);
      if (text === undefined) continue;
      transport.onmessage?.({ ...JSON.parse(text), id: ownId });
      break;
    }
    this.#awaited.delete(ownId);
  }

  #key(id: string): string {
    return `replies/${this.#session}/${id}`;
  }
}
