import type { AuditRecord } from '../audit/record.js';

const SAMPLE_SIZE = 100;
const FAILURES_TO_QUARANTINE = 3;
const FIRST_REST_MS = 30_000;
const LONGEST_REST_MS = 10 * 60_000;
/** How long other calls hold back for the one that probes. */
const PROBE_MS = 5000;
const INVALID = /^(invalid_arguments|ability_invalid_input|rest_invalid_param)$/;

type Kind = 'ok' | 'error' | 'crash' | 'timeout' | 'invalid' | 'refused';

export interface Sample {
  readonly time: number;
  readonly kind: Kind;
  /** Absent if the call was never sent. */
  readonly ms: number | undefined;
}

/** Rates are shares of the last hundred attempts. */
export interface HealthFigures {
  readonly calls: number;
  readonly p50_ms: number | undefined;
  readonly p95_ms: number | undefined;
  readonly error_rate: number;
  readonly timeout_rate: number;
  readonly invalid_rate: number;
  readonly refused_rate: number;
  readonly quarantined: boolean;
  /** The code and the message of the last call that the site failed or refused. */
  readonly last_failure: string | undefined;
}

/** How one ability has lately behaved on one site. */
export class AbilityHealth {
  readonly samples: Sample[] = [];
  /** The code of the last failure that counted. */
  cause = '';
  #lastFailure: string | undefined;
  #failuresInRow = 0;
  #restsUntil = 0;

  add(record: AuditRecord, endedAt: number): void {
    if (record.decision === 'released') {
      this.#failuresInRow = 0;
      return;
    }
    // These say nothing of how a call goes.
    if (/^(confirmation_required|not_sent)$/.test(record.outcome) || record.decision === 'dry-run') return;
    const kind = kindOf(record);
    const reached = record.decision !== 'refused' && record.fault !== 'unreached';
    this.samples.push({ time: endedAt, kind, ms: reached ? record.duration_ms : undefined });
    if (this.samples.length > SAMPLE_SIZE) this.samples.shift();
    if (record.fault) this.#lastFailure = [record.outcome, record.message].filter(Boolean).join(': ');
    // An ordinary WP_Error is a 500 too, and shows that the ability's code runs.
    if (kind === 'ok' || record.fault === 'refused') this.#failuresInRow = 0;
    if (kind !== 'crash' && kind !== 'timeout') return;
    this.cause = record.outcome;
    const doublings = ++this.#failuresInRow - FAILURES_TO_QUARANTINE;
    this.#restsUntil = endedAt + Math.min(FIRST_REST_MS * 2 ** doublings, LONGEST_REST_MS);
  }

  get quarantined(): boolean {
    return this.#failuresInRow >= FAILURES_TO_QUARANTINE;
  }

  /** How long a call must wait. Once a quarantine's rest is over, one call gets 0 and so is the probe. */
  admit(now: number): number {
    if (!this.quarantined) return 0;
    if (now < this.#restsUntil) return this.#restsUntil - now;
    this.#restsUntil = now + PROBE_MS;
    return 0;
  }

  get failureRate(): number {
    return this.quarantined ? 1 : this.#rate('crash', 'timeout');
  }

  get figures(): HealthFigures {
    const times = this.samples.flatMap(({ ms }) => ms ?? []).sort((a, b) => a - b);
    const percentile = (share: number) => times[Math.ceil(times.length * share) - 1];
    return {
      calls: this.samples.length,
      p50_ms: percentile(0.5),
      p95_ms: percentile(0.95),
      error_rate: this.#rate('error', 'crash'),
      timeout_rate: this.#rate('timeout'),
      invalid_rate: this.#rate('invalid'),
      refused_rate: this.#rate('refused'),
      quarantined: this.quarantined,
      last_failure: this.#lastFailure,
    };
  }

  #rate(...kinds: Kind[]): number {
    return this.samples.filter(({ kind }) => kinds.includes(kind)).length / (this.samples.length || 1);
  }
}

function kindOf({ outcome, decision, fault }: AuditRecord): Kind {
  if (outcome === 'ok') return 'ok';
  if (INVALID.test(outcome)) return 'invalid';
  if (decision === 'refused' || /^rest_(ability_cannot_execute|forbidden|cannot_)/.test(outcome))
    return 'refused';
  if (fault === 'timeout') return 'timeout';
  return fault === 'crashed' ? 'crash' : 'error';
}
