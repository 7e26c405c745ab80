import { groupBy } from '../../util/group-by.js';
import { oneLine, plural } from '../../util/text.js';
import type { LintReport } from './lint.js';
import { type Finding, type RuleDescription, SEVERITIES } from './model.js';
import { LINT_RULES } from './rules/index.js';

export const LINT_FORMATS = ['text', 'json', 'sarif', 'github'] as const;
export type LintFormat = (typeof LINT_FORMATS)[number];

/** The command that made a report. */
interface Tool {
  readonly name: string;
  readonly rules: readonly RuleDescription[];
  /** A sentence that its summary starts with. */
  readonly lead?: string | undefined;
}

const MAX_FIX_LINES = 10;

const line = (text: string): string => oneLine(text, 600);

function whereOf({ pointer, alsoAt = [] }: Finding): string {
  return alsoAt.length > 0 ? `${pointer} and ${plural(alsoAt.length, 'more place')}` : pointer;
}

function summary(report: LintReport, { lead }: Tool): string {
  const { known = 0, gone = 0 } = report.baseline ?? {};
  return [
    ...(lead ? [lead] : []),
    totals(report),
    ...(known > 0 ? [`The baseline holds ${plural(known, 'other fault')}.`] : []),
    ...(gone > 0
      ? [`${plural(gone, 'fault')} of the baseline did not show; --update-baseline drops them.`]
      : []),
  ].join(' ');
}

function fixLines({ fix }: Finding): string[] {
  const lines = fix.split('\n');
  const rest = lines.length - MAX_FIX_LINES;
  return rest > 1 ? [...lines.slice(0, MAX_FIX_LINES), `// ${rest} more lines are in --json.`] : lines;
}

function totals({ abilities, counts, findings }: LintReport): string {
  const checked = plural(abilities, 'ability', 'abilities');
  if (findings.length === 0) return `No findings in ${checked}.`;
  return `${SEVERITIES.map((severity) => plural(counts[severity], severity)).join(', ')} in ${checked}.`;
}

function asText(report: LintReport, tool: Tool): string {
  const blocks = groupBy(report.findings, ({ ability }) => ability).map((findings) => {
    const heading = line(findings[0].ability || '(no name)');
    const body = findings.flatMap((finding) => [
      `  ${finding.severity.padEnd(7)}  ${line(finding.message)}  [${finding.rule}]`,
      ...[
        finding.location && `${line(finding.location.file)}:${finding.location.line}`,
        finding.alsoAt && `at ${line(whereOf(finding))}`,
        ...fixLines(finding),
      ]
        .filter(Boolean)
        .map((text) => `${' '.repeat(11)}${text}`),
    ]);
    return [heading, ...body].join('\n');
  });
  return [...blocks, summary(report, tool)].join('\n\n');
}

const fullMessage = (finding: Finding): string =>
  `${line(finding.ability)}: ${line(finding.message)}\n${line(whereOf(finding))}\n${fixLines(finding).join('\n')}`;

/** SARIF reads brackets as a link and braces as a placeholder. */
const sarifText = (text: string): string => text.replace(/[[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');

function asSarif({ findings }: LintReport, tool: Tool): string {
  const rules = tool.rules.map(({ id, severity, summary, why, example }) => ({
    id,
    shortDescription: { text: summary },
    fullDescription: { text: why },
    help: { text: `${why}\n\n${example}`, markdown: `${why}\n\n\`\`\`php\n${example}\n\`\`\`` },
    defaultConfiguration: { level: severity },
  }));
  const results = findings.map((finding) => {
    const { rule, severity, ability, pointer, location } = finding;
    const physicalLocation = location && {
      artifactLocation: { uri: location.file.split(/[\\/]/).map(encodeURIComponent).join('/') },
      region: { startLine: location.line },
    };
    return {
      ruleId: rule,
      ruleIndex: rules.findIndex(({ id }) => id === rule),
      level: severity,
      message: { text: sarifText(fullMessage(finding)) },
      locations: [
        { physicalLocation, logicalLocations: [{ name: ability, fullyQualifiedName: ability + pointer }] },
      ],
      partialFingerprints: { 'abilityRule/v1': `${ability} ${rule}` },
    };
  });
  const runs = [{ tool: { driver: { name: `wp-abilities ${tool.name}`, rules } }, results }];
  return JSON.stringify(
    { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs },
    null,
    2,
  );
}

/** A line break would let a plugin's text start a workflow command of its own. */
const commandData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const commandProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

function asGithub(report: LintReport, tool: Tool): string {
  const commands = report.findings.map((finding) => {
    const { severity, rule, location } = finding;
    const place = location ? `file=${commandProperty(location.file)},line=${location.line},` : '';
    return `::${severity === 'note' ? 'notice' : severity} ${place}title=${rule}::${commandData(fullMessage(finding))}`;
  });
  return [...commands, summary(report, tool)].join('\n');
}

const REPORTERS: Readonly<Record<LintFormat, (report: LintReport, tool: Tool) => string>> = {
  text: asText,
  json: (report) => JSON.stringify(report, null, 2),
  sarif: asSarif,
  github: asGithub,
};

export function formatLintReport(
  report: LintReport,
  format: LintFormat = 'text',
  tool: Tool = { name: 'lint', rules: LINT_RULES },
): string {
  return REPORTERS[format](report, tool);
}
