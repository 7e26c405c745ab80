import { type AuditRecord, wasAdmitted } from '../audit/record.js';
import { AbilityHealth } from './ability-health.js';

const FAILURES_TO_DEGRADE = 5;
const DEGRADED_FOR_MS = 30_000;
/** Calls further apart than this are not steps of one task. */
const SAME_TASK_MS = 5 * 60_000;

/** How one site and its abilities have lately behaved, and which abilities are used together. */
export class SiteHealth {
  readonly abilities = new Map<string, AbilityHealth>();
  readonly followers = new Map<string, Map<string, number>>();
  readonly #lastRuns = new Map<string, { ability: string; time: number }>();
  /** The failures since the last proper answer, by MCP server. WordPress's are under `undefined`. */
  readonly #failing = new Map<string | undefined, { abilities: string[]; at: number }>();

  add(record: AuditRecord): void {
    const endedAt = Date.parse(record.time) + (record.duration_ms ?? 0);
    const health = this.abilities.get(record.ability) ?? new AbilityHealth();
    this.abilities.set(record.ability, health);
    health.add(record, endedAt);
    if (!wasAdmitted(record)) return;
    if (record.outcome === 'ok') this.#noteRun(record, endedAt);
    if (record.outcome === 'ok' || record.fault === 'refused') this.#failing.delete(record.server);
    else if (record.fault && record.fault !== 'unreached' && record.outcome !== 'cancelled') {
      const earlier = this.#failing.get(record.server)?.abilities.slice(1 - 2 * FAILURES_TO_DEGRADE) ?? [];
      this.#failing.set(record.server, { abilities: [...earlier, record.ability], at: endedAt });
    }
  }

  /** How much longer writes are held back. One broken ability is that ability's fault, not the site's. */
  degradedFor(server: string | undefined, now: number): number {
    const { abilities = [], at = 0 } = this.#failing.get(server) ?? {};
    const failing = abilities.length >= FAILURES_TO_DEGRADE && new Set(abilities).size > 1;
    return failing ? Math.max(0, at + DEGRADED_FOR_MS - now) : 0;
  }

  #noteRun({ caller, ability }: AuditRecord, time: number): void {
    const last = this.#lastRuns.get(caller);
    this.#lastRuns.set(caller, { ability, time });
    if (!last || last.ability === ability || time - last.time > SAME_TASK_MS) return;
    const counts = this.followers.get(last.ability) ?? new Map<string, number>();
    this.followers.set(last.ability, counts.set(ability, (counts.get(ability) ?? 0) + 1));
  }
}
