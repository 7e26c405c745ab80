import { oneLine, plural } from '../../util/text.js';
import { groupBy } from '../group-by.js';
import type { LintReport } from './lint.js';
import { type Finding, SEVERITIES } from './model.js';
import { LINT_RULES } from './rules/index.js';

export const LINT_FORMATS = ['text', 'json', 'sarif', 'github'] as const;
export type LintFormat = (typeof LINT_FORMATS)[number];

const line = (text: string): string => oneLine(text, 600);

function whereOf({ pointer, alsoAt = [] }: Finding): string {
  return alsoAt.length > 0 ? `${pointer} and ${plural(alsoAt.length, 'more place')}` : pointer;
}

function summary({ abilities, counts, findings }: LintReport): string {
  const checked = plural(abilities, 'ability', 'abilities');
  if (findings.length === 0) return `No findings in ${checked}.`;
  return `${SEVERITIES.map((severity) => plural(counts[severity], severity)).join(', ')} in ${checked}.`;
}

function asText(report: LintReport): string {
  const blocks = groupBy(report.findings, ({ ability }) => ability).map((findings) => {
    const [{ ability, location }] = findings;
    const heading =
      line(ability || '(no name)') + (location ? `  ${line(location.file)}:${location.line}` : '');
    const body = findings.flatMap((finding) => [
      `  ${finding.severity.padEnd(7)}  ${line(finding.message)}  [${finding.rule}]`,
      ...[finding.alsoAt && `at ${line(whereOf(finding))}`, ...finding.fix.split('\n')]
        .filter(Boolean)
        .map((text) => `${' '.repeat(11)}${text}`),
    ]);
    return [heading, ...body].join('\n');
  });
  return [...blocks, summary(report)].join('\n\n');
}

const fullMessage = (finding: Finding): string =>
  `${line(finding.ability)}: ${line(finding.message)}\n${line(whereOf(finding))}\n${finding.fix}`;

/** SARIF reads brackets as a link and braces as a placeholder. */
const sarifText = (text: string): string => text.replace(/[[\]]/g, '\\$&').replace(/[{}]/g, '$&$&');

function asSarif({ findings }: LintReport): string {
  const rules = LINT_RULES.map(({ id, severity, summary, why, example }) => ({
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
  const runs = [{ tool: { driver: { name: 'wp-abilities lint', rules } }, results }];
  return JSON.stringify(
    { $schema: 'https://json.schemastore.org/sarif-2.1.0.json', version: '2.1.0', runs },
    null,
    2,
  );
}

/** A line break would let a plugin's text start a workflow command of its own. */
const commandData = (text: string): string => text.replace(/[%\r\n]/g, encodeURIComponent);
const commandProperty = (text: string): string => text.replace(/[%\r\n:,]/g, encodeURIComponent);

function asGithub(report: LintReport): string {
  const commands = report.findings.map((finding) => {
    const { severity, rule, location } = finding;
    const place = location ? `file=${commandProperty(location.file)},line=${location.line},` : '';
    return `::${severity === 'note' ? 'notice' : severity} ${place}title=${rule}::${commandData(fullMessage(finding))}`;
  });
  return [...commands, summary(report)].join('\n');
}

const REPORTERS: Readonly<Record<LintFormat, (report: LintReport) => string>> = {
  text: asText,
  json: (report) => JSON.stringify(report, null, 2),
  sarif: asSarif,
  github: asGithub,
};

export function formatLintReport(report: LintReport, format: LintFormat = 'text'): string {
  return REPORTERS[format](report);
}
