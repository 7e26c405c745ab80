import type { Adapter } from '../../adapter/adapter.js';
import { Logins } from '../../settings/logins.js';
import { shellLine } from '../../util/shell.js';
import { DEFAULT_NAME, entryFor, nameOption } from '../clients/entries.js';
import { formatOf } from '../clients/formats.js';
import { findClient } from '../clients/known.js';
import { type Launch, launchFor, warnOfSecrets } from '../clients/launch.js';
import type { CommandAction } from '../context.js';
import { styled } from '../terminal.js';

const PLACEHOLDERS = { WP_API_USERNAME: 'YOUR_USER_NAME', WP_API_PASSWORD: 'YOUR_APPLICATION_PASSWORD' };

export const setup: CommandAction<{ name?: string }> = async (context) => {
  const { terminal, options } = context;
  const adapter = await context.open();
  const client = findClient(context.args.join(' '), adapter.env);
  const name = nameOption(options.name) ?? DEFAULT_NAME;
  const { site, sites } = adapter.settings;
  const loggedIn = site || sites ? undefined : adapter.targets()[0]?.address.home.href;
  const plain = launchFor(context, adapter, loggedIn ? { site: loggedIn } : {});
  warnOfSecrets(adapter.env, terminal);
  const launch = lacksLogin(adapter) ? { ...plain, env: { ...plain.env, ...PLACEHOLDERS } } : plain;
  if (options.json) {
    terminal.json(launch);
    return 0;
  }
  if (client.id === 'claude-code') {
    terminal.note(styled('bold', 'Run this:'));
    terminal.print(claudeCommand(name, launch));
  } else {
    terminal.note(styled('bold', `Add this to ${client.path}, and restart ${client.title}:`));
    terminal.print(
      formatOf(client.path).withEntry('', client.section, name, entryFor(client, launch)).trim(),
    );
  }
  if (launch !== plain) terminal.note('Fill in the two values, or run `wp-abilities connect` and need none.');
  return 0;
};

/** The name comes first, since --env takes every word up to the next flag. */
function claudeCommand(name: string, { command, args, env = {} }: Launch): string {
  const variables = Object.entries(env).flatMap(([key, value]) => ['--env', `${key}=${value}`]);
  return shellLine(['claude', 'mcp', 'add', name, ...variables, '--', command, ...args]);
}

/** Sites that the config file names bring their own credentials. */
function lacksLogin(adapter: Adapter): boolean {
  const { sites, stateDir } = adapter.settings;
  return !sites && adapter.targets().some(({ address }) => !new Logins(stateDir).find(address));
}
