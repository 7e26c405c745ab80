import { existsSync, statSync } from 'node:fs';
import { allProfiles } from '../../config/profiles.js';
import { absolute, type Environment } from '../../config/resolve.js';
import type { Settings } from '../../config/schema.js';
import { splitList } from '../../config/values.js';
import { availableNamespaces, namespacesNamed, newestVersions } from '../../sources/routes/namespaces.js';
import { UsageError } from '../../util/errors.js';
import { findClient, isInstalled, knownClients, type McpClient } from '../clients/known.js';
import type { Prompts } from './prompts.js';

/** It cannot touch users, plugins or settings. */
export const FIRST_PROFILE = 'content-editor';

export async function askClients(
  prompts: Prompts,
  named: readonly string[] | undefined,
  env: Environment,
): Promise<McpClient[]> {
  const all = knownClients(env);
  const installed = all.filter(isInstalled);
  const ids =
    named?.flatMap(splitList).map((name) => findClient(name, env).id) ??
    (await prompts.several(
      installed.length > 0
        ? 'Which clients should get the agent?'
        : 'No MCP client was found. Which will you use?',
      (installed.length > 0 ? installed : all).map(({ id, path }) => ({ name: id, about: path })),
      installed.map(({ id }) => id),
    ));
  if (ids.length > 0) return all.filter(({ id }) => ids.includes(id));
  throw new UsageError(
    'There is no MCP client to set up.',
    `Name one with --client: ${all.map(({ id }) => id).join(', ')}.`,
  );
}

export function askProfile(
  prompts: Prompts,
  settings: Settings,
  earlier: string | undefined,
): Promise<string> {
  const profiles = allProfiles(settings);
  const names = [...new Set([FIRST_PROFILE, ...profiles.keys()])];
  const choices = names.map((name) => ({ name, about: profiles.get(name)?.description }));
  return prompts.one('What may the agent do?', choices, earlier ?? settings.profile ?? FIRST_PROFILE);
}

/** `named` are the namespaces that are on so far, as they were typed. */
export async function askRoutes(
  prompts: Prompts,
  ofSite: readonly string[],
  named: readonly string[],
): Promise<readonly string[]> {
  const available = availableNamespaces(ofSite);
  const on = namespacesNamed(named, ofSite);
  const choices = [...new Set([...newestVersions(available), ...on])].sort().map((name) => ({ name }));
  return choices.length > 0
    ? prompts.several("Which plugins' REST routes should it get as abilities?", choices, on)
    : [];
}

export function askFolders(prompts: Prompts, earlier: readonly string[]): Promise<readonly string[]> {
  const read = (answer: string) => {
    if (/^none$/i.test(answer)) return [];
    // A folder that is dragged into a terminal arrives quoted, or with its spaces escaped.
    const folder = absolute(answer.replace(/^(["'])(.*)\1$/, '$2').replaceAll('\\ ', ' '), '.');
    return existsSync(folder) && statSync(folder).isDirectory() ? [folder] : undefined;
  };
  const details = { prompt: 'A folder, or none', fallback: earlier, complaint: 'There is no such folder.' };
  return prompts.text('Which folder may it upload pictures from, without asking each time?', details, read);
}
