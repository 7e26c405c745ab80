import { groupBy } from '../../util/group-by.js';
import { oneLine } from '../../util/text.js';
import { formatLintReport, type LintFormat } from '../lint/reporters.js';
import type { CheckReport } from './check.js';
import { CHECK_RULES } from './rules.js';

function accessSection({ access }: CheckReport): string[] {
  const groups = groupBy(
    access.filter(({ allowed }) => allowed.length > 0),
    ({ allowed }) => allowed.join(', '),
  )
    .sort(([a], [b]) => b.allowed.length - a.allowed.length)
    .map((group) => [`  ${group[0].allowed.join(', ')}`, ...group.map(({ ability }) => `    ${ability}`)]);
  return groups.length > 0 ? [['Who gets in', ...groups.flat()].join('\n')] : [];
}

function unexercisedSection({ unexercised }: CheckReport): string[] {
  if (unexercised.length === 0) return [];
  const lines = unexercised.map(({ ability, reason }) => `  ${oneLine(`${ability}: ${reason}`, 400)}`);
  const advice = '  Give inputs that work in meta.ai.examples, and the data that they need with --setup.';
  return [[`Not exercised (${lines.length})`, ...lines, advice].join('\n')];
}

/** The findings come last in the text, where a terminal leaves them in sight. */
export function formatCheckReport(report: CheckReport, format: LintFormat): string {
  const findings = formatLintReport(report, format, { name: 'check', rules: CHECK_RULES });
  if (format !== 'text') return findings;
  return [...accessSection(report), ...unexercisedSection(report), findings].join('\n\n');
}
