import { existsSync, statSync } from 'node:fs';
import { allProfiles } from '../../config/profiles.js';
import { absolute, type Environment } from '../../config/resolve.js';
import type { Settings } from '../../config/schema.js';
import { splitList } from '../../config/values.js';
import { UsageError } from '../../util/errors.js';
import { findClient, isInstalled, knownClients, type McpClient } from '../clients/known.js';
import { AUTO, type RoutedPlugin } from './plugins.js';
import type { Prompts } from './prompts.js';

/** It cannot touch users, plugins or settings. */
export const FIRST_PROFILE = 'site-editor';
const FIRST_PROFILE_OF_SHOP = 'site-and-store';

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
  plugins: readonly RoutedPlugin[],
  earlier: string | undefined,
): Promise<string> {
  const profiles = allProfiles(settings);
  const hasShop = plugins.some((plugin) => plugin.isShop && plugin.isShownBy(FIRST_PROFILE_OF_SHOP));
  const names = [
    ...new Set([FIRST_PROFILE, ...(hasShop ? [FIRST_PROFILE_OF_SHOP] : []), ...profiles.keys()]),
  ];
  const choices = names.map((name) => ({ name, about: profiles.get(name)?.description }));
  const proposed = hasShop ? FIRST_PROFILE_OF_SHOP : FIRST_PROFILE;
  return prompts.one('What may the agent do?', choices, earlier ?? settings.profile ?? proposed);
}

/**
 * Asks by the plugins' names, and gives the values of `--routes`. `soFar` are the values that are on already. Only a
 * new entry is proposed more than those.
 */
export async function askRoutes(
  prompts: Prompts,
  plugins: readonly RoutedPlugin[],
  { profile, soFar, isNew }: { profile: string; soFar: readonly string[]; isNew: boolean },
): Promise<readonly string[]> {
  const shown = plugins.filter((plugin) => plugin.isShownBy(profile));
  const isOn = ({ namespace }: RoutedPlugin) => soFar.includes(AUTO) || soFar.includes(namespace);
  if (shown.length === 0) return soFar;
  const names = await prompts.several(
    'Which plugins should the agent also work with?',
    shown.map(({ name }) => ({ name })),
    shown.filter((plugin) => isNew || isOn(plugin)).map(({ name }) => name),
  );
  if (shown.every((plugin) => names.includes(plugin.name) === isOn(plugin))) return soFar;
  const on = plugins.filter((plugin) =>
    shown.includes(plugin) ? names.includes(plugin.name) : isOn(plugin),
  );
  const kept = soFar.filter(
    (value) => value !== AUTO && !plugins.some((each) => each.namespace === value && !on.includes(each)),
  );
  // `auto` stands for every plugin, so it is right only if none is declined or hidden.
  return [
    ...new Set([...kept, ...(on.length === plugins.length ? [AUTO] : on.map(({ namespace }) => namespace))]),
  ];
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
