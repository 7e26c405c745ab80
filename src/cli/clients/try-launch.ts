import { homedir } from 'node:os';
import { parse } from 'node:path';
import { Client } from '@modelcontextprotocol/sdk/client/index.js';
import { StdioClientTransport } from '@modelcontextprotocol/sdk/client/stdio.js';
import { AdapterError, messageOf } from '../../util/errors.js';
import { asObject, asStrings, valueAt } from '../../util/json.js';
import { oneLine } from '../../util/text.js';
import { VERSION } from '../../version.js';
import type { Launch } from './launch.js';

const MAX_LOG_LENGTH = 400;

/** What a started server says of itself. Surfaces without `site_info` give only their tools. */
export interface Started {
  readonly tools: number;
  readonly user?: string | undefined;
  readonly abilities?: number | undefined;
  readonly groups: readonly string[];
}

/**
 * Starts the server as the strictest client does: from the root folder, with only the entry's variables and the few
 * that the MCP SDK passes on. Throws unless it then reaches its site.
 */
export async function tryLaunch({ command, args, env }: Launch, signal: AbortSignal): Promise<Started> {
  const cwd = parse(homedir()).root;
  const transport = new StdioClientTransport({
    command,
    args: [...args],
    env: { ...env },
    cwd,
    stderr: 'pipe',
  });
  let log = '';
  transport.stderr?.on('data', (chunk) => {
    log = `${log}${chunk}`.slice(-MAX_LOG_LENGTH);
  });
  const client = new Client({ name: 'wp-abilities connection test', version: VERSION });
  try {
    await client.connect(transport, { signal });
    const { tools } = await client.listTools(undefined, { signal });
    if (!tools.some(({ name }) => name === 'site_info')) return { tools: tools.length, groups: [] };
    const answer = await client.callTool({ name: 'site_info', arguments: {} }, undefined, { signal });
    return { tools: tools.length, ...readSiteInfo(JSON.parse(String(valueAt(answer, 'content.0.text')))) };
  } catch (error) {
    if (error instanceof AdapterError) throw error;
    throw new AdapterError(
      'launch_failed',
      `The server did not start: ${oneLine(log || messageOf(error), MAX_LOG_LENGTH)}`,
    );
  } finally {
    await client.close();
  }
}

function readSiteInfo(info: unknown): Omit<Started, 'tools'> {
  const { error, abilities, groups } = asObject(info);
  if (error) {
    const { code, message, hint } = error as AdapterError;
    throw new AdapterError(code, message, { hint });
  }
  const [user] = asStrings(valueAt(info, 'user.login'));
  return { user, abilities: Number(abilities), groups: Object.keys(asObject(groups)) };
}
