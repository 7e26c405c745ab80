import { Counter, collectDefaultMetrics, Gauge, Histogram, Registry } from 'prom-client';
import type { AuditRecord } from '../../calls/audit/record.js';

const BUCKETS = [0.002, 0.01, 0.05, 0.1, 0.25, 0.5, 1, 2.5, 10, 30];

/** Every label has a small fixed set of values, and none names a site, a user or an ability. */
export class Metrics {
  readonly registry = new Registry();
  readonly #requests = new Histogram({
    name: 'wp_abilities_http_request_seconds',
    help: 'Requests by MCP method and HTTP status.',
    labelNames: ['rpc', 'status'],
    buckets: BUCKETS,
    registers: [this.registry],
  });
  readonly #refusals = new Counter({
    name: 'wp_abilities_http_refusals_total',
    help: 'Requests turned away before they reached MCP.',
    labelNames: ['code'],
    registers: [this.registry],
  });
  readonly #calls = new Histogram({
    name: 'wp_abilities_call_seconds',
    help: 'Runs of abilities.',
    labelNames: ['effect', 'outcome'],
    buckets: BUCKETS,
    registers: [this.registry],
  });

  constructor(sessions: () => number) {
    collectDefaultMetrics({ register: this.registry });
    new Gauge({
      name: 'wp_abilities_sessions',
      help: 'Connections held in memory.',
      registers: [this.registry],
      collect() {
        this.set(sessions());
      },
    });
  }

  noteRequest(rpc: string, status: number, ms: number, refusal: string | undefined): void {
    this.#requests.observe({ rpc, status }, ms / 1000);
    if (refusal) this.#refusals.inc({ code: refusal });
  }

  noteCall({ effect, outcome, decision, duration_ms = 0 }: AuditRecord): void {
    if (decision === 'decided') return;
    const kind =
      outcome === 'ok' ? 'ok' : decision === 'refused' || decision === 'waiting' ? 'refused' : 'error';
    this.#calls.observe({ effect: effect ?? 'unknown', outcome: kind }, duration_ms / 1000);
  }
}
