import { randomBytes } from 'node:crypto';
import type { Log } from '../../store/store.js';
import { messageOf } from '../../util/errors.js';
import { type Attempt, AuditEntry, type RecordSink } from './entry.js';
import { AUDIT_VERSION, type AuditRecord, isIntent, parseRecords } from './record.js';

export type Decision = Pick<AuditRecord, 'site' | 'client' | 'ability' | 'action' | 'targets'> & {
  readonly decision?: 'released';
};

/** The audit log, as the pipeline writes it and as health and admins read it. */
export class AuditTrail implements RecordSink {
  readonly #log: Log;
  readonly #warn: (message: string) => void;
  /** Starts the id of each record that this process writes. */
  readonly #mark = randomBytes(5).toString('hex');
  readonly #listeners: ((record: AuditRecord) => void)[] = [];
  #count = 0;
  #failing = false;

  constructor(log: Log, warn: (message: string) => void) {
    this.#log = log;
    this.#warn = warn;
  }

  begin(attempt: Attempt): AuditEntry {
    return new AuditEntry(this.#nextId(), attempt, this);
  }

  writeIntent(record: AuditRecord): Promise<void> {
    return this.#log.append(JSON.stringify(record), { durable: true });
  }

  async write(record: AuditRecord): Promise<void> {
    for (const listener of this.#listeners) listener(record);
    try {
      await this.#log.append(JSON.stringify(record));
      this.#failing = false;
    } catch (error) {
      if (!this.#failing) this.#warn(`The audit log cannot be written: ${messageOf(error)}`);
      this.#failing = true;
    }
  }

  /** Records what a person did. `released` ends a quarantine, and is how every process learns of that. */
  writeDecision(decision: Decision): Promise<void> {
    const stamp = { version: AUDIT_VERSION, id: this.#nextId(), time: new Date().toISOString() } as const;
    return this.write({ ...stamp, caller: 'admin', decision: 'decided', outcome: 'ok', ...decision });
  }

  /** Hears of each call that ends in this process. */
  onWrite(listener: (record: AuditRecord) => void): void {
    this.#listeners.push(listener);
  }

  isOwn({ id }: AuditRecord): boolean {
    return id.startsWith(this.#mark);
  }

  /** Passes on each line from `cursor` to the end, and gives the cursor to go on from. */
  async scan(cursor: string, visit: (record: AuditRecord) => void): Promise<string> {
    for (let from = cursor; ; ) {
      const page = await this.#log.read(from);
      if (page.lines.length === 0) return page.cursor;
      for (const record of parseRecords(page.lines)) visit(record);
      from = page.cursor;
    }
  }

  /** One record for each call that `keep` accepts, oldest first: at most the last `limit`. */
  async calls(
    keep: (record: AuditRecord) => boolean,
    limit: number,
  ): Promise<{ records: AuditRecord[]; cursor: string }> {
    const unfinished = new Map<string, AuditRecord>();
    const finished: AuditRecord[] = [];
    const cursor = await this.scan('oldest', (record) => {
      if (isIntent(record)) unfinished.set(record.id, record);
      else {
        unfinished.delete(record.id);
        if (keep(record) && finished.push(record) > 2 * limit) finished.splice(0, limit);
      }
    });
    const records = [...finished, ...[...unfinished.values()].filter(keep)];
    return { records: records.sort((a, b) => a.time.localeCompare(b.time)).slice(-limit), cursor };
  }

  #nextId(): string {
    return `${this.#mark}-${++this.#count}`;
  }
}
