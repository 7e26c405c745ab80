import { LINT_RULES } from './rules/index.js';

/** The rules as Markdown, for docs/lint.md. */
export function lintRulesMarkdown(): string {
  const rows = LINT_RULES.map(
    ({ id, severity, summary }) => `| [\`${id}\`](#${id}) | ${severity} | ${summary} |`,
  );
  const sections = LINT_RULES.map(
    ({ id, summary, why, example }) => `### ${id}\n\n${summary} ${why}\n\n\`\`\`php\n${example}\n\`\`\``,
  );
  return [['| Rule | Severity | Finds |', '|---|---|---|', ...rows].join('\n'), ...sections].join('\n\n');
}
