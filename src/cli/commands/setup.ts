import { join } from 'node:path';
import type { Adapter } from '../../adapter/adapter.js';
import { Logins } from '../../settings/logins.js';
import { UsageError } from '../../util/errors.js';
import { PACKAGE_ROOT } from '../../util/optional.js';
import { CLIENTS, type McpClient } from '../clients.js';
import { equivalentFlags } from '../command-line.js';
import type { CommandAction } from '../context.js';
import { styled } from '../terminal.js';

/** Desktop clients start servers without the shell's PATH, so both paths are absolute. */
const ENTRY = join(PACKAGE_ROOT, 'dist/src/cli/main.js');
const PLACEHOLDERS = { WP_API_USERNAME: 'YOUR_USER_NAME', WP_API_PASSWORD: 'YOUR_APPLICATION_PASSWORD' };

export const setup: CommandAction<{ name?: string }> = async (context) => {
  const { terminal, options } = context;
  const client = findClient(context.args.join(' '));
  const { name = 'wordpress' } = options;
  if (!/^\w[\w-]{0,63}$/.test(name)) throw new UsageError('--name takes letters, digits, - and _.');
  const adapter = await context.open();
  const env = lacksLogin(adapter) ? PLACEHOLDERS : undefined;
  const launch = { command: process.execPath, args: [ENTRY, ...equivalentFlags(context, adapter)], env };
  if (options.json) {
    terminal.json(launch);
    return 0;
  }
  terminal.note(styled('bold', client.instruction));
  terminal.print(client.text(name, launch));
  if (env) terminal.note('Fill in the two values, or run `wp-abilities login` first and need none.');
  return 0;
};

function findClient(typed: string): McpClient {
  const squash = (name: string) => name.toLowerCase().replace(/[^a-z]|cli$/g, '');
  const found = Object.entries(CLIENTS).find(([name]) => squash(name) === squash(typed));
  if (found) return found[1];
  throw new UsageError('Name a client.', `One of: ${Object.keys(CLIENTS).join(', ')}.`);
}

/** Sites that the config file names bring their own credentials. */
function lacksLogin(adapter: Adapter): boolean {
  const { sites, stateDir } = adapter.settings;
  return !sites && adapter.targets().some(({ address }) => !new Logins(stateDir).find(address));
}
