import { asObject, asStrings, valueAt } from '../../util/json.js';
import { readConfig } from './config-file.js';
import type { McpClient } from './known.js';

/** Why the client would not start an entry at all, with what to do. */
export function whyNotStarted(client: McpClient, name: string): string | undefined {
  const config = readConfig(client);
  if (client.id === 'codex' && asObject(asObject(config[client.section])[name]).enabled === false)
    return 'it has `enabled = false`. Remove that line.';
  if (client.id !== 'gemini') return undefined;
  if (asStrings(valueAt(config, 'mcp.excluded')).includes(name))
    return 'it is in `mcp.excluded`. Take it out of that list.';
  const allowed = asStrings(valueAt(config, 'mcp.allowed'));
  return allowed.length > 0 && !allowed.includes(name)
    ? 'it is not in `mcp.allowed`. Add it to that list.'
    : undefined;
}

/** What may still keep the tools from a model when the entry itself works. */
export function adviceFor(client: McpClient, name: string): string | undefined {
  const config = readConfig(client);
  if (client.id === 'gemini' && valueAt(config, 'security.folderTrust.enabled') !== false)
    return 'Gemini CLI starts no server in a folder that it does not trust. If the tools are missing, run /permissions there and trust the folder.';
  const waits =
    'mcp_optional_startup_grace_ms' in config ||
    asObject(asObject(config[client.section])[name]).required === true;
  return client.id === 'codex' && !waits
    ? 'Codex waits only 1 second for a server. If the tools are missing, put `mcp_optional_startup_grace_ms = 5000` on the first line of its config.'
    : undefined;
}
