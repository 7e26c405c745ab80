import { shellLine } from '../util/shell.js';

/** How a client starts this server. */
export interface Launch {
  readonly command: string;
  readonly args: readonly string[];
  readonly env?: Readonly<Record<string, string>> | undefined;
}

export interface McpClient {
  /** What to do with the text. */
  readonly instruction: string;
  text(name: string, launch: Launch): string;
}

const json = (value: object) => JSON.stringify(value, null, 2);
const mcpServers = (name: string, launch: Launch) => json({ mcpServers: { [name]: launch } });

export const CLIENTS: Readonly<Record<string, McpClient>> = {
  'claude-code': {
    instruction: 'Run this:',
    // The name comes first, since --env takes every word up to the next flag.
    text: (name, { command, args, env = {} }) => {
      const variables = Object.entries(env).flatMap(([key, value]) => ['--env', `${key}=${value}`]);
      return shellLine(['claude', 'mcp', 'add', name, ...variables, '--', command, ...args]);
    },
  },
  'claude-desktop': {
    instruction: 'Add this to claude_desktop_config.json (Settings → Developer → Edit Config), and restart:',
    text: mcpServers,
  },
  cursor: {
    instruction: "Add this to ~/.cursor/mcp.json, or to a project's .cursor/mcp.json:",
    text: mcpServers,
  },
  vscode: {
    instruction: 'Add this to .vscode/mcp.json:',
    text: (name, launch) => json({ servers: { [name]: { type: 'stdio', ...launch } } }),
  },
  codex: {
    instruction: 'Add this to ~/.codex/config.toml:',
    // JSON's strings, and lists of them, are TOML's too.
    text: (name, { command, args, env }) => {
      const table = (title: string, values: object) => [
        `[${title}]`,
        ...Object.entries(values).map(([key, value]) => `${key} = ${JSON.stringify(value)}`),
      ];
      const variables = env ? ['', ...table(`mcp_servers.${name}.env`, env)] : [];
      return [...table(`mcp_servers.${name}`, { command, args }), ...variables].join('\n');
    },
  },
  gemini: { instruction: 'Add this to ~/.gemini/settings.json:', text: mcpServers },
};
