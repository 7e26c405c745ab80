import { existsSync } from 'node:fs';
import { isAbsolute } from 'node:path';
import type { Adapter } from '../../adapter/adapter.js';
import { type Finding, failure } from '../diagnosis.js';
import { adviceFor, whyNotStarted } from './advice.js';
import { namesNoSite, type OwnEntry, ownEntries } from './entries.js';
import { knownClients } from './known.js';
import { tryLaunch } from './try-launch.js';

const RECONNECT = 'Run `wp-abilities connect URL` to write the entry again.';

/** Starts each entry of this server that the user's clients have. A fault in one is a warning. */
export async function* checkClients(
  { env, settings }: Adapter,
  signal: AbortSignal,
): AsyncGenerator<Finding> {
  const checks = knownClients(env).flatMap((client): (Finding | Promise<Finding>)[] => {
    try {
      return ownEntries(client).map((entry) => checkEntry(entry, settings.stateDir, signal));
    } catch (error) {
      return [{ ...failure(error, 'client'), status: 'warning', code: 'client_config_broken' }];
    }
  });
  for (const check of checks) yield await check;
}

async function checkEntry(entry: OwnEntry, stateDir: string, signal: AbortSignal): Promise<Finding> {
  const { client, name, launch, flags } = entry;
  const finding = (status: Finding['status'], text: string, hint?: string): Finding => ({
    check: 'client',
    status,
    message: `${client.title}, "${name}" in ${client.path}: ${text}`,
    hint,
  });
  const gone = [launch.command, launch.args[0] ?? ''].find((path) => isAbsolute(path) && !existsSync(path));
  if (gone) return finding('warning', `${gone} does not exist.`, RECONNECT);
  const obstacle = whyNotStarted(client, name);
  if (obstacle) return finding('warning', obstacle);
  if (entry.stateDir !== stateDir)
    return finding('ok', 'it has another state folder, so it was not started.');
  if (flags.has('--plugin')) return finding('ok', 'it runs an embedded site, which was not started.');
  try {
    // Node warns when one signal has many listeners.
    const { user, tools } = await tryLaunch(launch, AbortSignal.any([signal]));
    return namesNoSite(entry)
      ? finding('warning', 'it names no site, so it works only while you have one login.', RECONNECT)
      : finding('ok', `it starts with ${tools} tools${user ? `, as ${user}` : ''}.`, adviceFor(client, name));
  } catch (error) {
    const { message, hint } = failure(error, 'client');
    return finding('warning', message, hint ?? RECONNECT);
  }
}
