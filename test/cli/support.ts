import { mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname, join } from 'node:path';
import { parse as parseToml } from '@decimalturn/toml-patch';
import { Client } from '@modelcontextprotocol/client';
import { StdioClientTransport } from '@modelcontextprotocol/client/stdio';
import { parse as parseJson } from 'jsonc-parser';
import { onTestFinished } from 'vitest';
import { readAnswer } from '../support/agent.js';
import { cli } from '../support/cli.js';
import { scratchDir } from '../support/lifetime.js';

const APPLICATIONS = process.platform === 'darwin' ? 'Library/Application Support' : '.config';

/** Where each client's docs say that its servers are listed. */
export const CLIENT_FILES = {
  'claude-code': ['.claude.json', 'mcpServers'],
  'claude-desktop': [`${APPLICATIONS}/Claude/claude_desktop_config.json`, 'mcpServers'],
  cursor: ['.cursor/mcp.json', 'mcpServers'],
  vscode: [`${APPLICATIONS}/Code/User/mcp.json`, 'servers'],
  codex: ['.codex/config.toml', 'mcp_servers'],
  gemini: ['.gemini/settings.json', 'mcpServers'],
};

/** A new user's home folder. Their shell has `shellEnv`, which no client passes on. */
export function newHome(shellEnv: object = {}) {
  const home = scratchDir();
  const bare = { HOME: home, USERPROFILE: home, PATH: process.env.PATH ?? '' };
  const env = { ...bare, HF_HUB_OFFLINE: '1', ...shellEnv };
  const pathOf = (client: string) => join(home, CLIENT_FILES[client][0]);
  const textOf = (client: string) => readFileSync(pathOf(client), 'utf8');
  return {
    home,
    env,
    pathOf,
    textOf,
    run: (args: string[], stdin?: string) => cli(args, env, stdin),
    install(client: string, text = '') {
      mkdirSync(dirname(pathOf(client)), { recursive: true });
      writeFileSync(pathOf(client), text);
    },
    servers: (client: string) =>
      (client === 'codex' ? parseToml : parseJson)(textOf(client))[CLIENT_FILES[client][1]],
    /** Starts an entry as a client would. */
    async start({ command, args, env = {} }) {
      const client = new Client({ name: 'test-agent', version: '1.0' });
      onTestFinished(() => client.close());
      await client.connect(
        new StdioClientTransport({ command, args, env: { ...bare, ...env }, cwd: '/', stderr: 'ignore' }),
      );
      return async (name: string, args: object = {}) =>
        readAnswer(await client.callTool({ name, arguments: { ...args } }));
    },
  };
}

export const pasted = ({ username, password }) => `${username}\n${password}\n`;
