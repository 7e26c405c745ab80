import type { RuleDescription } from './model.js';

/** Rules as Markdown, for the docs. */
export function rulesMarkdown(rules: readonly RuleDescription[]): string {
  const rows = rules.map(({ id, severity, summary }) => `| [\`${id}\`](#${id}) | ${severity} | ${summary} |`);
  const sections = rules.map(
    ({ id, summary, why, example }) => `### ${id}\n\n${summary} ${why}\n\n\`\`\`php\n${example}\n\`\`\``,
  );
  return [['| Rule | Severity | Finds |', '|---|---|---|', ...rows].join('\n'), ...sections].join('\n\n');
}
