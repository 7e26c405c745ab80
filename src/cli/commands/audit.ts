import { setTimeout as sleep } from 'node:timers/promises';
import type { AdapterServices } from '../../adapter/services.js';
import { csvHeader, csvRecord } from '../../calls/audit/csv.js';
import { type AuditFilter, auditFilter } from '../../calls/audit/filter.js';
import { type AuditRecord, isIntent } from '../../calls/audit/record.js';
import { describeTargets } from '../../calls/audit/targets.js';
import { canonicalName } from '../../catalog/names.js';
import { parseAddress, siteLabel } from '../../sources/wordpress/address.js';
import { UsageError } from '../../util/errors.js';
import type { CommandAction, CommandContext } from '../context.js';
import { countOption, effectOption, timeOption } from '../option-values.js';
import { type Part, styled } from '../terminal.js';

type Options = Partial<
  Record<
    'ability' | 'target' | 'user' | 'client' | 'effect' | 'outcome' | 'since' | 'until' | 'limit' | 'release',
    string
  >
> &
  Partial<Record<'changes' | 'follow' | 'csv' | 'health', boolean>>;

const ON_SCREEN = 50;
const FOLLOW_EVERY_MS = 300;

export const audit: CommandAction<Options> = async (context) => {
  const { options, flags, open, terminal, signal } = context;
  if (options.csv && options.json) throw new UsageError('Choose one of --csv and --json.');
  const { services, settings } = await open();
  // The flag alone, since a variable that is set for serving should not hide records.
  const site =
    typeof flags.site === 'string'
      ? siteLabel(parseAddress(settings.sites?.[flags.site]?.url ?? flags.site))
      : undefined;
  const since = timeOption('--since', options.since);
  const filter: AuditFilter = {
    ...options,
    site,
    effect: effectOption(options.effect),
    since,
    until: timeOption('--until', options.until),
  };
  if (options.release) {
    const name = canonicalName(options.release);
    await services.health.release(name, site, 'wp-abilities audit');
    terminal.note(`Released ${name}.`);
    return 0;
  }
  if (options.health) return showHealth(services, site, context);

  const keep = auditFilter(filter);
  const limit =
    countOption('--limit', options.limit) ??
    (options.csv || options.json ? Number.POSITIVE_INFINITY : ON_SCREEN);
  const print = (records: AuditRecord[]) => {
    if (options.json) for (const record of records) terminal.print(JSON.stringify(record));
    else if (options.csv) for (const record of records) terminal.print(csvRecord(record));
    else terminal.table(records.map(row));
  };
  let { records, cursor } = await services.audit.calls(keep, limit);
  if (options.csv) terminal.print(csvHeader());
  print(records);
  if (records.length === 0 && !options.follow) terminal.note('No calls are recorded that match.');
  while (options.follow && !signal.aborted) {
    await sleep(FOLLOW_EVERY_MS);
    cursor = await services.audit.scan(
      cursor,
      (record) => !isIntent(record) && keep(record) && print([record]),
    );
  }
  return 0;
};

function row({
  time,
  site,
  user,
  client,
  ability,
  decision,
  outcome,
  duration_ms,
  input,
  targets,
  action,
}: AuditRecord): Part[] {
  const duration = duration_ms === undefined ? '' : `${duration_ms} ms`;
  const result = styled(outcome === 'ok' ? 'green' : 'red', outcome);
  return [
    time.replace(/\.\d+Z$/, 'Z'),
    site,
    user ?? '',
    client,
    ability,
    action ?? decision,
    result,
    duration,
    describeTargets(targets),
    styled('dim', JSON.stringify(input) ?? ''),
  ];
}

async function showHealth(
  { health }: AdapterServices,
  site: string | undefined,
  { options, terminal }: CommandContext,
): Promise<number> {
  const reports = (await health.report())
    .filter((report) => !site || report.site === site)
    .map(({ samples, ...figures }) => figures);
  if (options.json) {
    terminal.json({ abilities: reports });
    return 0;
  }
  terminal.table([
    [
      'site',
      'ability',
      'calls',
      'p50 ms',
      'p95 ms',
      'errors',
      'timeouts',
      'invalid',
      'refused',
      'state',
      'last failure',
    ].map((title) => styled('bold', title)),
    ...reports.map((report) => [
      report.site,
      report.ability,
      ...[report.calls, report.p50_ms, report.p95_ms].map((figure) => String(figure ?? '')),
      ...[report.error_rate, report.timeout_rate, report.invalid_rate, report.refused_rate].map(
        (rate) => `${Math.round(rate * 100)}%`,
      ),
      report.quarantined ? styled('red', 'quarantined') : 'ok',
      report.last_failure ?? '',
    ]),
  ]);
  return 0;
}
