import { type Command, Option } from 'commander';
import { OPTIONS, type OptionSpec } from '../config/options.js';

const PLACEHOLDERS = {
  list: 'list',
  paths: 'path',
  path: 'path',
  number: 'n',
  choice: 'value',
  text: 'value',
};

/** Each heading of the help starts at this setting. */
const HEADINGS: Readonly<Record<string, string>> = {
  site: 'Source:',
  namespace: 'Filters:',
  allow: 'Safety:',
  surface: 'What agents see:',
  timeout: 'Connection and state:',
  http: 'HTTP service:',
};

/** Settings belong to the root command, so that they can stand before or after any other. */
export function addSettings(program: Command): void {
  program.option('--config <file>', 'A JSON config file (default: default-config.jsonc in the state folder)');
  let heading = 'Settings:';
  for (const spec of OPTIONS) {
    heading = HEADINGS[spec.key] ?? heading;
    program.addOption(optionFor(spec).helpGroup(heading));
  }
}

/** Only what was typed, so that a default never hides a variable or the config file. */
export function givenSettings(program: Command): Record<string, unknown> {
  const typed = OPTIONS.filter(({ key }) => program.getOptionValueSource(key) === 'cli');
  return Object.fromEntries(typed.map(({ key }) => [key, program.getOptionValue(key)]));
}

function optionFor({ flag, kind, choices, description, fallback }: OptionSpec): Option {
  if (kind === 'toggle') return new Option(flag, description);
  const values = choices.map((choice) => (choice === fallback ? `${choice} (default)` : choice)).join(', ');
  const text = values
    ? `${description}: ${values}`
    : fallback === undefined
      ? description
      : `${description} (default: ${fallback})`;
  const option = new Option(`${flag} <${PLACEHOLDERS[kind]}>`, text);
  if (kind === 'paths') return option.argParser((path, earlier: string[] = []) => [...earlier, path]);
  return kind === 'list'
    ? option.argParser((list, earlier?: string) => (earlier ? `${earlier},${list}` : list))
    : option;
}
