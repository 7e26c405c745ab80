import type { Ability } from '../../catalog/ability.js';
import type { UserFacts } from '../../catalog/listing.js';
import type { Site } from '../../sessions/site.js';
import { AdapterError, messageOf, SiteError } from '../../util/errors.js';
import { asObject } from '../../util/json.js';
import { maskText } from '../../util/secrets/text.js';
import { oneLine } from '../../util/text.js';
import type { Target } from '../../writes/change.js';
import { abridged, auditTargets } from './abridge.js';
import { type Admission, AUDIT_VERSION, type AuditRecord, UNKNOWN_OUTCOME } from './record.js';
import { type Redaction, redact } from './redact.js';

const MAX_MESSAGE_LENGTH = 300;

export interface Attempt {
  readonly caller: string;
  readonly site: Site;
  readonly client: string;
  /** As the caller typed it. */
  readonly name: string;
  readonly input: unknown;
}

/** What becomes known of a call on its way. */
export interface CallDetails {
  readonly targets?: readonly Target[] | undefined;
  readonly change?: string | undefined;
  readonly isDryRun?: boolean | undefined;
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
  #details: CallDetails = {};
  #isSplit = false;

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

  /** Adds to what is known. A member that is undefined changes nothing. */
  describe(details: CallDetails): void {
    this.#details = {
      ...this.#details,
      ...Object.fromEntries(Object.entries(details).filter(([, value]) => value !== undefined)),
    };
  }

  /** Gives an entry for each item of a batch. They take the place of this one. */
  split(inputs: readonly unknown[]): AuditEntry[] {
    this.#isSplit = true;
    return inputs.map((input, index) => {
      const item = new AuditEntry(`${this.#id}.${index}`, { ...this.#attempt, input }, this.#sink);
      item.#ability = this.#ability;
      item.#user = this.#user;
      return item;
    });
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

  async finish(error?: AdapterError): Promise<void> {
    if (this.#isSplit) return;
    const record = this.#record();
    await this.#sink.write({
      ...record,
      decision: this.#finalDecision(error) ?? record.decision,
      outcome: error?.code ?? 'ok',
      message: error && oneLine(maskText(error.message), MAX_MESSAGE_LENGTH),
      fault: error instanceof SiteError ? error.fault : undefined,
      duration_ms: Math.round(performance.now() - this.#startedAt),
    });
  }

  /** Errors quote arguments, and must not quote secret ones. */
  scrub(error: AdapterError): AdapterError {
    return error.mapText(this.#redacted().scrub);
  }

  #finalDecision(error: AdapterError | undefined): AuditRecord['decision'] | undefined {
    if (error?.code === 'confirmation_required' && !this.sent) return 'waiting';
    // The switches are asked once more as a write leaves.
    return /^(ability_hidden|switches_unknown|not_sent)$/.test(error?.code ?? '') && !this.#details.change
      ? 'refused'
      : undefined;
  }

  #redacted(): Redaction {
    const ability = this.#ability;
    const { input } = this.#attempt;
    // A list is the inputs of a batch, or the input of an ability that takes a list.
    const schema = { items: ability?.inputSchema, ...asObject(ability?.inputSchema) };
    this.#redaction ??= {
      ...redact(input, schema),
      scrub: redact([input, ability?.fixedArguments], { items: schema }).scrub,
    };
    return this.#redaction;
  }

  #record(): AuditRecord {
    const { caller, site, client, name } = this.#attempt;
    const { targets, change, isDryRun } = this.#details;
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
      targets: targets?.length ? auditTargets(targets) : undefined,
      change,
      decision: this.#admission ?? (isDryRun ? 'dry-run' : 'refused'),
      outcome: UNKNOWN_OUTCOME,
    };
  }
}
