import { groupBy } from '../../util/group-by.js';
import { oneLine, plural } from '../../util/text.js';
import { formatLintReport, type LintFormat } from '../lint/reporters.js';
import type { CheckReport } from './check.js';
import { MANY_ITEMS } from './probes.js';
import { CHECK_RULES } from './rules/index.js';

function accessSection({ access }: CheckReport): string[] {
  const groups = groupBy(
    access.filter(({ allowed }) => allowed.length > 0),
    ({ allowed }) => allowed.join(', '),
  )
    .sort(([a], [b]) => b.allowed.length - a.allowed.length)
    .map((group) => [
      `  ${group[0].allowed.join(', ')}`,
      ...group.map(
        ({ ability, ownOnly }) => `    ${ability}${ownOnly ? ` (${ownOnly}: own items only)` : ''}`,
      ),
    ]);
  return groups.length > 0 ? [['Who gets in', ...groups.flat()].join('\n')] : [];
}

function unexercisedSection({ unexercised, uncheckedRoutes }: CheckReport): string[] {
  const lines = unexercised.map(({ ability, reason }) => `  ${oneLine(`${ability}: ${reason}`, 400)}`);
  const advice = '  Give inputs that work in meta.ai.examples, and the data that they need with --setup.';
  const routes = oneLine(uncheckedRoutes.join(','), 300);
  return [
    ...(lines.length > 0 ? [[`Not exercised (${lines.length})`, ...lines, advice].join('\n')] : []),
    ...(routes ? [`REST routes were not checked. To check them, add --routes ${routes}`] : []),
  ];
}

function undoSection({ undo }: CheckReport): string[] {
  if (undo.length === 0) return [];
  const lines = undo.flatMap(({ ability, undoable, reason, location }) => [
    `  ${undoable ? `yes  ${ability}` : `no   ${ability}: ${reason}`}`,
    ...(location ? [`       ${oneLine(location.file, 300)}:${location.line}`] : []),
  ]);
  return [['Can be undone with the companion plugin', ...lines].join('\n')];
}

function unpagedSection({ unpaged }: CheckReport): string[] {
  const heading = `Lists without a limit (each returned over ${MANY_ITEMS} items; add paging if it can grow)`;
  return unpaged.length > 0 ? [[heading, ...unpaged.map((name) => `  ${name}`)].join('\n')] : [];
}

/** "No findings" means little for abilities that were not exercised, so their number comes first. */
function summaryLead({ unexercised, abilities }: CheckReport): string | undefined {
  if (unexercised.length === 0) return undefined;
  const all = plural(abilities, 'ability', 'abilities');
  return `${unexercised.length} of ${all} ${unexercised.length === 1 ? 'was' : 'were'} not exercised.`;
}

/** The findings come last in the text, where a terminal leaves them in sight. */
export function formatCheckReport(report: CheckReport, format: LintFormat): string {
  const findings = formatLintReport(report, format, {
    name: 'check',
    rules: CHECK_RULES,
    lead: summaryLead(report),
  });
  if (format !== 'text') return findings;
  const sections = [unexercisedSection, accessSection, undoSection, unpagedSection];
  return [...sections.flatMap((section) => section(report)), findings].join('\n\n');
}
