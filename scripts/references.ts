import { COMMANDS } from '../src/cli/table/index.js';
import { OPTIONS } from '../src/config/options.js';
import { allProfiles } from '../src/config/profiles.js';
import { builtInRows } from './built-ins.js';

const code = (text: unknown) => `\`${text}\``;

function table(head: readonly string[], rows: readonly (readonly string[])[]): string {
  const line = (cells: readonly string[]) =>
    `| ${cells.map((cell) => cell.replaceAll('|', '\\|')).join(' | ')} |`;
  return [line(head), `|${head.map(() => '---|').join('')}`, ...rows.map(line)].join('\n');
}

export const builtInsMarkdown = (): string => table(['Group', 'Read', 'Write', 'Destructive'], builtInRows());

export function commandsMarkdown(): string {
  const sections = COMMANDS.map(({ usage, summary, options = {}, examples, audience }, at) => {
    const flags = Object.entries(options).map(([flag, description]) => [code(flag), description]);
    return [
      ...(audience === COMMANDS[at - 1]?.audience ? [] : [`## ${audience}`]),
      `### ${code(usage)}`,
      `${summary}.`,
      ...(flags.length > 0 ? [table(['Option', 'Meaning'], flags)] : []),
      ['```sh', ...examples.map((example) => `wp-abilities ${example}`), '```'].join('\n'),
    ];
  });
  return sections.flat().join('\n\n');
}

export function settingsMarkdown(): string {
  const rows = OPTIONS.map(({ flag, key, description, choices, fallback, kind }) => [
    code(flag),
    code(key),
    choices.length > 0 ? `${description}: ${choices.map(code).join(', ')}` : description,
    fallback === undefined || kind === 'toggle' ? '' : code(fallback),
  ]);
  return table(['Flag', 'Config key', 'Meaning', 'Default'], rows);
}

export function profilesMarkdown(): string {
  const rows = [...allProfiles({})].map(([name, scope]) => [
    code(name),
    scope.description ?? '',
    scope.allow === 'read'
      ? ''
      : `${scope.confirm ?? 'destructive'}${scope.requireHuman ? ', by a person' : ''}`,
    [
      scope.maxWrites && `${scope.maxWrites} writes`,
      scope.maxDestructive && `${scope.maxDestructive} destructive`,
    ]
      .filter(Boolean)
      .join(', '),
  ]);
  return table(['Profile', 'Shows', 'Confirms', 'Budget an hour'], rows);
}
