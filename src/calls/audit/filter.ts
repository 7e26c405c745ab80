import type { Effect } from '../../catalog/ability.js';
import { namePattern } from '../../catalog/patterns.js';
import { type AuditRecord, UNKNOWN_OUTCOME } from './record.js';

export interface AuditFilter {
  readonly ability?: string | undefined;
  readonly user?: string | undefined;
  readonly client?: string | undefined;
  readonly site?: string | undefined;
  readonly effect?: Effect | undefined;
  /** An outcome, `refused` for what was never sent, or `error` for every failure. */
  readonly outcome?: string | undefined;
  readonly since?: number | undefined;
  readonly until?: number | undefined;
}

export function auditFilter(filter: AuditFilter): (record: AuditRecord) => boolean {
  const { effect, since = 0, until = Number.POSITIVE_INFINITY } = filter;
  const pattern = filter.ability ? namePattern(filter.ability) : undefined;
  const [user, client, site, outcome] = [filter.user, filter.client, filter.site, filter.outcome].map(
    (text) => text?.trim().toLowerCase(),
  );
  const hasOutcome = (record: AuditRecord) =>
    outcome === 'error'
      ? !['ok', UNKNOWN_OUTCOME].includes(record.outcome)
      : [record.outcome.toLowerCase(), record.decision].includes(outcome ?? '');
  return (record) =>
    Date.parse(record.time) >= since &&
    Date.parse(record.time) < until &&
    (!pattern || pattern.matches(record.ability)) &&
    (!user || record.user?.toLowerCase() === user) &&
    (!client || record.client.toLowerCase().includes(client)) &&
    (!site || record.site === site) &&
    (!effect || record.effect === effect) &&
    (!outcome || hasOutcome(record));
}
