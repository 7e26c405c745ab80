import { existsSync, readdirSync } from 'node:fs';
import { homedir } from 'node:os';
import { dirname, join } from 'node:path';
import type { Environment } from '../../config/resolve.js';
import { UsageError } from '../../util/errors.js';

/** An MCP client, and the file that holds its servers for all of a user's projects. */
export interface McpClient {
  readonly id: string;
  readonly title: string;
  readonly path: string;
  /** The key under which the file lists servers. */
  readonly section: string;
  /** Its entries say `"type": "stdio"`. */
  readonly hasType?: boolean;
  /** What it makes on its first start, if that is not the file's folder. */
  readonly traces?: readonly string[];
}

export function knownClients(env: Environment, platform = process.platform, home = homedir()): McpClient[] {
  const applications =
    platform === 'darwin'
      ? join(home, 'Library/Application Support')
      : platform === 'win32'
        ? env.APPDATA || join(home, 'AppData/Roaming')
        : env.XDG_CONFIG_HOME || join(home, '.config');
  const claudeCode = join(env.CLAUDE_CONFIG_DIR || home, '.claude.json');
  const claudeDesktop = (platform === 'win32' && packagedClaude(env)) || join(applications, 'Claude');
  const section = 'mcpServers';
  return [
    {
      id: 'claude-code',
      title: 'Claude Code',
      path: claudeCode,
      section,
      hasType: true,
      traces: [claudeCode, env.CLAUDE_CONFIG_DIR || join(home, '.claude')],
    },
    {
      id: 'claude-desktop',
      title: 'Claude Desktop',
      path: join(claudeDesktop, 'claude_desktop_config.json'),
      section,
    },
    { id: 'cursor', title: 'Cursor', path: join(home, '.cursor/mcp.json'), section, hasType: true },
    {
      id: 'vscode',
      title: 'VS Code',
      path: join(applications, 'Code/User/mcp.json'),
      section: 'servers',
      hasType: true,
    },
    {
      id: 'codex',
      title: 'Codex',
      path: join(env.CODEX_HOME || join(home, '.codex'), 'config.toml'),
      section: 'mcp_servers',
    },
    {
      id: 'gemini',
      title: 'Gemini CLI',
      path: join(env.GEMINI_CLI_HOME || home, '.gemini/settings.json'),
      section,
    },
  ];
}

/** Windows gives an app that was installed as a package its own copy of the AppData folder. */
function packagedClaude({ LOCALAPPDATA = '' }: Environment): string | undefined {
  const packages = join(LOCALAPPDATA, 'Packages');
  return (existsSync(packages) ? readdirSync(packages) : [])
    .filter((name) => name.startsWith('Claude_'))
    .map((name) => join(packages, name, 'LocalCache/Roaming/Claude'))
    .find(existsSync);
}

export function isInstalled({ path, traces = [dirname(path)] }: McpClient): boolean {
  return traces.some(existsSync);
}

export function findClient(typed: string, env: Environment): McpClient {
  const squash = (name: string) => name.toLowerCase().replace(/[^a-z]|cli$/g, '');
  const clients = knownClients(env);
  const found = clients.find(({ id }) => squash(id) === squash(typed));
  if (found) return found;
  throw new UsageError('Name a client.', `One of: ${clients.map(({ id }) => id).join(', ')}.`);
}
