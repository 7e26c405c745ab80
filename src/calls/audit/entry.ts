import type { Ability } from '../../catalog/ability.js';
import type { UserFacts } from '../../catalog/listing.js';
import type { Site } from '../../sessions/site.js';
import { AdapterError, messageOf, SiteError } from '../../util/errors.js';
import { isObject } from '../../util/json.js';
import { clip, oneLine } from '../../util/text.js';
import { type Admission, AUDIT_VERSION, type AuditRecord, UNKNOWN_OUTCOME } from './record.js';
import { type Redaction, redact } from './redact.js';

const LIMITS = { text: 300, members: 30, input: 4000 };

export interface Attempt {
  readonly caller: string;
  readonly site: Site;
  readonly client: string;
  /** As the caller typed it. */
  readonly name: string;
  readonly input: unknown;
}

export interface RecordSink {
  /** Rejects unless the record is safely on disk. */
  writeIntent(record: AuditRecord): Promise<void>;
  /** Never rejects. */
  write(record: AuditRecord): Promise<void>;
}

/** The record of one call, from its arrival to its end. */
export class AuditEntry {
  readonly #id: string;
  readonly #attempt: Attempt;
  readonly #sink: RecordSink;
  readonly #time = new Date().toISOString();
  #startedAt = performance.now();
  #ability: Ability | undefined;
  #user: string | undefined;
  #admission: Admission | undefined;
  #redaction: Redaction | undefined;

  constructor(id: string, attempt: Attempt, sink: RecordSink) {
    this.#id = id;
    this.#attempt = attempt;
    this.#sink = sink;
  }

  /** Every check has passed, so the call has gone or is going to the source. */
  get sent(): boolean {
    return this.#admission !== undefined;
  }

  identify(ability: Ability | undefined, user: UserFacts | undefined): void {
    this.#ability = ability;
    this.#user = user?.login;
  }

  /** The last step before sending. A write whose intent cannot be recorded is not sent. */
  async admit(admission: Admission): Promise<void> {
    if (this.#ability?.effect !== 'read') {
      await this.#sink.writeIntent({ ...this.#record(), decision: admission }).catch((error) => {
        throw new AdapterError(
          'audit_unavailable',
          'The audit log cannot be written, so the write was not sent.',
          {
            hint: `Tell the person who runs this server: ${messageOf(error)}`,
          },
        );
      });
    }
    this.#admission = admission;
    this.#startedAt = performance.now();
  }

  finish(error?: AdapterError): Promise<void> {
    return this.#sink.write({
      ...this.#record(),
      outcome: error?.code ?? 'ok',
      fault: error instanceof SiteError ? error.fault : undefined,
      duration_ms: Math.round(performance.now() - this.#startedAt),
    });
  }

  /** Errors quote arguments, and must not quote secret ones. */
  scrub(error: AdapterError): AdapterError {
    return error.mapText(this.#redacted().scrub);
  }

  #redacted(): Redaction {
    const ability = this.#ability;
    this.#redaction ??= {
      ...redact(this.#attempt.input, ability?.inputSchema),
      scrub: redact([this.#attempt.input, ability?.fixedArguments], { items: ability?.inputSchema }).scrub,
    };
    return this.#redaction;
  }

  #record(): AuditRecord {
    const { caller, site, client, name } = this.#attempt;
    return {
      version: AUDIT_VERSION,
      id: this.#id,
      time: this.#time,
      site: site.address,
      caller,
      user: this.#user,
      client: oneLine(client, 100),
      ability: this.#ability?.name ?? oneLine(name, 200),
      server: this.#ability?.origin.server,
      effect: this.#ability?.effect,
      input: abridged(this.#redacted().value),
      decision: this.#admission ?? 'refused',
      outcome: UNKNOWN_OUTCOME,
    };
  }
}

/** Enough to tell what was done, without the log keeping whole posts and files. */
function abridged(input: unknown): unknown {
  const short = shorten(input);
  const text = JSON.stringify(short) ?? '';
  return text.length <= LIMITS.input ? short : clip(text, LIMITS.input);
}

function shorten(value: unknown): unknown {
  if (typeof value === 'string') return clip(value, LIMITS.text);
  if (isObject(value))
    return Object.fromEntries(Object.entries(value).map(([key, child]) => [key, shorten(child)]));
  if (!Array.isArray(value)) return value;
  const rest = value.length - LIMITS.members;
  return [...value.slice(0, LIMITS.members).map(shorten), ...(rest > 0 ? [`… ${rest} more`] : [])];
}
