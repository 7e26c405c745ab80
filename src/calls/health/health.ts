import type { Signals } from '../../catalog/signals.js';
import { AdapterError } from '../../util/errors.js';
import type { AuditRecord } from '../audit/record.js';
import type { AuditTrail } from '../audit/trail.js';
import type { Call } from '../call.js';
import type { HealthFigures, Sample } from './ability-health.js';
import { SiteHealth } from './site-health.js';

const CATCH_UP_EVERY_MS = 1000;

export interface HealthReport extends HealthFigures {
  readonly site: string;
  readonly ability: string;
  readonly samples: readonly Sample[];
}

/** Health is read off the audit log, so every process that shares the log comes to the same view of it. */
export class Health {
  readonly #trail: AuditTrail;
  readonly #sites = new Map<string, SiteHealth>();
  #cursor = 'recent';
  #caughtUpAt = Number.NEGATIVE_INFINITY;
  #catchingUp: Promise<void> | undefined;

  constructor(trail: AuditTrail) {
    this.#trail = trail;
    trail.onWrite((record) => this.#add(record));
  }

  /** Throws if the ability is in quarantine, or if it writes and the site is failing. */
  async check({ site, ability }: Call): Promise<void> {
    await this.#catchUp();
    const health = this.#site(site.address);
    const degradedMs = ability.effect === 'read' ? 0 : health.degradedFor(ability.origin.server, Date.now());
    if (degradedMs > 0) {
      throw heldBack(
        'site_degraded',
        `The ${ability.origin.server ? ability.origin.name : 'site'} is failing, so it is read-only for now.`,
        degradedMs,
        'A read that succeeds ends this',
      );
    }
    const own = health.abilities.get(ability.name);
    const restMs = own?.admit(Date.now()) ?? 0;
    if (restMs > 0) {
      const message = `${ability.name} is in quarantine, since it keeps failing (${own?.cause}).`;
      throw heldBack('ability_quarantined', message, restMs, 'Use another ability');
    }
  }

  async usageOf(address: string): Promise<Pick<Signals, 'followers' | 'failureRate'>> {
    await this.#catchUp();
    const { followers, abilities } = this.#site(address);
    return {
      followers: (name) => followers.get(name) ?? new Map(),
      failureRate: ({ name }) => abilities.get(name)?.failureRate ?? 0,
    };
  }

  async report(): Promise<HealthReport[]> {
    await this.#catchUp();
    return [...this.#sites].flatMap(([site, { abilities }]) =>
      [...abilities].map(([ability, { figures, samples }]) => ({ site, ability, ...figures, samples })),
    );
  }

  degradedSites(): string[] {
    return [...this.#sites].flatMap(([site, health]) =>
      health.degradedFor(undefined, Date.now()) > 0 ? site : [],
    );
  }

  /** Ends an ability's quarantine on one site, or on every site. */
  async release(name: string, address: string | undefined, client: string): Promise<void> {
    const held = (await this.report()).filter(
      ({ quarantined, ability, site }) => quarantined && ability === name && (!address || site === address),
    );
    if (held.length === 0) throw new AdapterError('not_quarantined', `${name} is not in quarantine.`);
    for (const { site } of held)
      await this.#trail.writeDecision({ site, ability: name, client, decision: 'released' });
  }

  /** Takes in what other processes have recorded. Without the log, this process's own calls still count. */
  #catchUp(): Promise<void> | undefined {
    if (performance.now() - this.#caughtUpAt < CATCH_UP_EVERY_MS) return this.#catchingUp;
    this.#caughtUpAt = performance.now();
    this.#catchingUp ??= this.#trail
      .scan(this.#cursor, (record) => this.#trail.isOwn(record) || this.#add(record))
      .catch(() => this.#cursor)
      .then((cursor) => {
        this.#cursor = cursor;
        this.#catchingUp = undefined;
      });
    return this.#catchingUp;
  }

  #add(record: AuditRecord): void {
    // An intent has no duration, and a mistyped name no effect.
    const isEndedCall = record.duration_ms !== undefined && record.effect !== undefined;
    if (isEndedCall || record.decision === 'released') this.#site(record.site).add(record);
  }

  #site(address: string): SiteHealth {
    const health = this.#sites.get(address) ?? new SiteHealth();
    this.#sites.set(address, health);
    return health;
  }
}

function heldBack(code: string, message: string, waitMs: number, advice: string): AdapterError {
  const seconds = Math.ceil(waitMs / 1000);
  return new AdapterError(code, `${message} Nothing was sent.`, {
    hint: `${advice}, or try again in ${seconds} s.`,
    details: { retry_after: seconds },
  });
}
