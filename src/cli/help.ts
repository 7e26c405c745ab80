import type { Command } from 'commander';
import { COMMANDS, nameOf } from './table/index.js';

const ABOUT_SETTINGS = `
Credentials come from \`login\`, or from WP_API_USERNAME and WP_API_PASSWORD, JWT_TOKEN or CUSTOM_HEADERS.
Each setting is also a config key and a variable: --read-only is readOnly and WP_ABILITIES_READ_ONLY.
`;

/** Fits a terminal of 80 by 24. Commands without a `headline` are only named. */
export function shortHelp(): string {
  const leading = COMMANDS.filter(({ headline }) => headline);
  const others = COMMANDS.filter(({ headline }) => !headline);
  const audiences = [...new Set(others.map(({ audience }) => audience))];
  return [
    'Usage: wp-abilities COMMAND [site] [options]',
    '',
    'Commands:',
    ...leading.map((spec) => `  ${nameOf(spec).padEnd(9)}${spec.headline}`),
    '',
    ...audiences.map((audience) => {
      const names = others.filter((spec) => spec.audience === audience).map(nameOf);
      return `  ${audience}: ${names.join(', ')}`;
    }),
    '',
    'Start with:  wp-abilities connect https://example.com',
    'More help:   wp-abilities COMMAND --help, or --help-all for every flag',
    '',
  ].join('\n');
}

export function fullHelp(program: Command): string {
  const helper = program.createHelp();
  helper.prepareContext({ helpWidth: process.stdout.columns });
  const commands = program.commands.map((command) => command.helpInformation());
  return [helper.formatHelp(program, helper), ...commands].join('\n') + ABOUT_SETTINGS;
}
