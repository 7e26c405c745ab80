import type { Effect } from '../../catalog/ability.js';
import { namePattern } from '../../catalog/patterns.js';
import { type AuditRecord, UNKNOWN_OUTCOME, wasAdmitted } from './record.js';

export interface AuditFilter {
  readonly ability?: string | undefined;
  readonly user?: string | undefined;
  /** An id, or a part of a title. */
  readonly target?: string | undefined;
  /** Only writes that changed something, or may have. */
  readonly changes?: boolean | undefined;
  readonly client?: string | undefined;
  readonly site?: string | undefined;
  readonly effect?: Effect | undefined;
  /** An outcome, `refused` for what was never sent, or `error` for every failure. */
  readonly outcome?: string | undefined;
  readonly since?: number | undefined;
  readonly until?: number | undefined;
}

export function auditFilter(filter: AuditFilter): (record: AuditRecord) => boolean {
  const { effect, changes, since = 0, until = Number.POSITIVE_INFINITY } = filter;
  const [user, client, site, outcome, target] = [
    filter.user,
    filter.client,
    filter.site,
    filter.outcome,
    filter.target,
  ].map((text) => text?.trim().toLowerCase());
  // A word that is no whole name is looked for anywhere in one.
  const ability =
    filter.ability &&
    namePattern(/[/*]|__/.test(filter.ability) ? filter.ability : `*${filter.ability.trim()}*`);
  const users = user?.includes('*') && namePattern(user);
  const hasOutcome = (record: AuditRecord) =>
    outcome === 'error'
      ? !['ok', UNKNOWN_OUTCOME].includes(record.outcome) && record.decision !== 'waiting'
      : [record.outcome.toLowerCase(), record.decision].includes(outcome ?? '');
  const hasTarget = ({ targets = [] }: AuditRecord) =>
    targets.some(
      ({ id, title }) => String(id).toLowerCase() === target || title?.toLowerCase().includes(target ?? ''),
    );
  return (record) =>
    Date.parse(record.time) >= since &&
    Date.parse(record.time) < until &&
    (!ability || ability.matches(record.ability)) &&
    (!user || (users ? users.matches(record.user ?? '') : record.user?.toLowerCase() === user)) &&
    (!client || record.client.toLowerCase().includes(client)) &&
    (!site || record.site === site) &&
    (!effect || record.effect === effect) &&
    (!outcome || hasOutcome(record)) &&
    (!target || hasTarget(record)) &&
    (!changes || mayHaveChanged(record));
}

function mayHaveChanged(record: AuditRecord): boolean {
  const { effect, outcome, change } = record;
  return (
    effect !== 'read' &&
    wasAdmitted(record) &&
    (change !== undefined || ['ok', UNKNOWN_OUTCOME].includes(outcome))
  );
}
