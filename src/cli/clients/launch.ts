import { join, resolve } from 'node:path';
import type { Adapter } from '../../adapter/adapter.js';
import type { Environment } from '../../config/resolve.js';
import { PACKAGE_ROOT } from '../../util/optional.js';
import { type Chosen, equivalentFlags, hasPassword } from '../command-line.js';
import type { CommandContext } from '../context.js';
import type { Terminal } from '../terminal.js';

/** How a client starts this server. */
export interface Launch {
  readonly command: string;
  readonly args: readonly string[];
  readonly env?: Readonly<Record<string, string>> | undefined;
}

export const MAIN_SCRIPT = 'dist/src/cli/main.js';

/** What the server needs of the user's shell. Codex and Claude Desktop pass on little more than HOME and PATH. */
const CARRIED =
  /^((https?|all|no)_proxy|NODE_EXTRA_CA_CERTS|NODE_USE_SYSTEM_CA|HF_ENDPOINT|HF_HUB_OFFLINE|XDG_CACHE_HOME)$/i;

/** Every path is absolute, and the state folder is named, so that it works from any folder and environment. */
export function launchFor(context: CommandContext, adapter: Adapter, chosen: Chosen): Launch {
  const { stateDir } = adapter.settings;
  const env = carriedVariables(adapter.env);
  return {
    command: process.execPath,
    args: [join(PACKAGE_ROOT, MAIN_SCRIPT), ...equivalentFlags(context, adapter, { ...chosen, stateDir })],
    ...(Object.keys(env).length > 0 && { env }),
  };
}

/** Names the variables that a client's config would need, and may not hold. */
export function warnOfSecrets(env: Environment, terminal: Terminal): void {
  for (const [name, value] of Object.entries(env)) {
    if (value && (name === 'CUSTOM_HEADERS' || (CARRIED.test(name) && hasPassword(value))))
      terminal.warn(
        `${name} holds a secret, so it is left out of the client's config. Add it there if it is needed.`,
      );
  }
}

function carriedVariables(env: Environment): Record<string, string> {
  return Object.fromEntries(
    Object.entries(env).flatMap(([name, value]) => {
      if (!value || !CARRIED.test(name) || hasPassword(value)) return [];
      return [[name, name === 'NODE_EXTRA_CA_CERTS' ? resolve(value) : value]];
    }),
  );
}
