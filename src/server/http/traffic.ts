import type { RequestHandler, Response } from 'express';
import { within } from '../../util/waiting.js';
import type { Logger } from './log.js';
import type { Metrics } from './prometheus.js';
import { Refusal, retryAfter } from './refusal.js';

const KNOWN_METHODS =
  /^(initialize|ping|server\/discover|subscriptions\/listen|completion\/complete|(tools|prompts|resources)\/list|tools\/call|prompts\/get|resources\/read)$/;

/** Logged in place of the path, which may hold a secret. */
const ROUTE = /\/(\.well-known|oauth\/(authorize|token|register|revoke|sign-in)|mcp)\b/;

interface Notes {
  caller?: string;
  auth?: string;
  rpc?: unknown;
  refusal?: string;
}

/** Logs and counts each request, and knows which are still to be answered. */
export class Traffic {
  readonly #log: Logger;
  readonly #metrics: Metrics;
  readonly #notes = new WeakMap<Response, Notes>();
  readonly #unanswered = new Set<Response>();
  #onQuiet: (() => void) | undefined;

  constructor(log: Logger, metrics: Metrics) {
    this.#log = log;
    this.#metrics = metrics;
  }

  get isDraining(): boolean {
    return this.#onQuiet !== undefined;
  }

  watch(): RequestHandler {
    return (request, response, next) => {
      const startedAt = performance.now();
      const { method, ip } = request;
      const [route] = ROUTE.exec(request.originalUrl) ?? [];
      const notes: Notes = {};
      this.#notes.set(response, notes);
      this.#unanswered.add(response);
      response.once('close', () => {
        const ms = performance.now() - startedAt;
        const status = response.headersSent ? response.statusCode : 499;
        const rpc = typeof notes.rpc === 'string' && KNOWN_METHODS.test(notes.rpc) ? notes.rpc : undefined;
        this.#metrics.noteRequest(rpc ?? 'other', status, ms, notes.refusal);
        this.#log('info', 'request', { method, route, status, ms: Math.round(ms), ip, ...notes, rpc });
        this.#settle(response);
      });
      if (!this.isDraining) return next();
      throw new Refusal(503, 'shutting_down', 'This instance is shutting down.', {
        ...retryAfter(0),
        connection: 'close',
      });
    };
  }

  note(response: Response, notes: Notes): void {
    Object.assign(this.#notes.get(response) ?? {}, notes);
  }

  /** A stream of notifications has no end to wait for. */
  noteListening(response: Response): void {
    this.#settle(response);
  }

  /** Refuses new requests, and waits for those under way. */
  async drain(mostMs: number): Promise<void> {
    const quiet = new Promise<void>((resolve) => {
      this.#onQuiet = resolve;
    });
    if (this.#unanswered.size > 0) await within(mostMs, quiet);
  }

  #settle(response: Response): void {
    this.#unanswered.delete(response);
    if (this.#unanswered.size === 0) this.#onQuiet?.();
  }
}
