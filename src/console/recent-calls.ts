import pLimit from 'p-limit';
import { type AuditFilter, auditFilter } from '../calls/audit/filter.js';
import type { AuditRecord } from '../calls/audit/record.js';
import type { AuditTrail } from '../calls/audit/trail.js';

/** The end of the audit log, for a page that keeps asking. Only a new question reads the log from its start. */
export class RecentCalls {
  readonly #trail: AuditTrail;
  readonly #inTurn = pLimit(1);
  #last: { question: string; records: AuditRecord[]; cursor: string } | undefined;

  constructor(trail: AuditTrail) {
    this.#trail = trail;
  }

  /** Oldest first. */
  read(filter: AuditFilter, limit: number, signal?: AbortSignal): Promise<readonly AuditRecord[]> {
    return this.#inTurn(async () => {
      signal?.throwIfAborted();
      const question = JSON.stringify([filter, limit]);
      const keep = auditFilter(filter);
      const known = this.#last?.question === question ? this.#last : await this.#trail.calls(keep, limit);
      const calls = new Map(known.records.map((record) => [record.id, record]));
      // A write's outcome takes the place of its intent.
      const cursor = await this.#trail.scan(known.cursor, (record) =>
        keep(record) ? calls.set(record.id, record) : calls.delete(record.id),
      );
      const records = [...calls.values()].sort((a, b) => a.time.localeCompare(b.time)).slice(-limit);
      this.#last = { question, records, cursor };
      return records;
    });
  }
}
