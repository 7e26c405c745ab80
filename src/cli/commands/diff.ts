import { statSync } from 'node:fs';
import { type AbilityAccess, accessOf } from '../../authoring/check/access.js';
import { FOR_TRIALS, runTrials } from '../../authoring/check/trials.js';
import { withUndeclaredArguments } from '../../authoring/check/undeclared.js';
import { diffSnapshots, formatDiff } from '../../authoring/diff/diff.js';
import type { AbilityDefinition } from '../../catalog/ability.js';
import { Snapshot } from '../../catalog/snapshot.js';
import { readJsonFile } from '../../config/json-file.js';
import { fromSnapshotFile, toSnapshotFile } from '../../sources/snapshot-format.js';
import type { CommandAction, CommandContext } from '../context.js';
import { routeAbilities, snapshotWithRoutes, startPluginSite, trialProgress } from '../plugin-site.js';
import type { PluginOptions } from '../with-plugins.js';

type Context = CommandContext<PluginOptions>;

interface Version {
  readonly snapshot: Snapshot;
  readonly access?: readonly AbilityAccess[];
}

/** Without config, whose overrides would hide a change of effect. */
const snapshotOf = (abilities: readonly AbilityDefinition[]) => new Snapshot({ abilities, categories: [] });

const isPlugin = (path: string | undefined): path is string =>
  path !== undefined && (/\.zip$/i.test(path) || !!statSync(path, { throwIfNoEntry: false })?.isDirectory());

/** A snapshot file, a plugin, or without a path the source that the settings name. */
async function versionAt(context: Context, path: string | undefined, withAccess: boolean): Promise<Version> {
  if (path === undefined) {
    const { catalog } = (await context.open()).session().site();
    return { snapshot: snapshotOf(toSnapshotFile(await catalog.read('reloaded')).abilities) };
  }
  if (isPlugin(path)) return pluginAt(context, path, withAccess);
  return { snapshot: snapshotOf(fromSnapshotFile(readJsonFile(path), path).abilities) };
}

async function pluginAt(context: Context, path: string, withAccess: boolean): Promise<Version> {
  const { options, signal, terminal } = context;
  const plugins = [...(options.plugin ?? []), path];
  const site = await startPluginSite(context, { plugins, ...(withAccess && FOR_TRIALS) });
  try {
    const { listed, registered, registrations } = await site.inspect();
    // One of the two versions may not have the namespace.
    const routes = await routeAbilities(await context.open({ source: await site.sourceAs() }), true);
    const snapshot = snapshotWithRoutes(
      listed,
      routes.map(({ definition }) => definition),
    );
    if (!withAccess) return { snapshot };
    const names = new Set([...registrations, ...routes].map(({ name }) => name));
    const own = snapshotWithRoutes(registered, await withUndeclaredArguments(site, routes)).abilities.filter(
      ({ name }) => names.has(name) && snapshot.get(name),
    );
    const { trials } = await runTrials(site, own, {
      signal,
      accessOnly: true,
      onTrial: trialProgress(terminal),
    });
    return { snapshot, access: trials.map(accessOf) };
  } finally {
    await site.stop();
  }
}

export const diff: CommandAction<PluginOptions> = async (context) => {
  const { args, options, terminal } = context;
  const withAccess = isPlugin(args[0]) && isPlugin(args[1]);
  const before = await versionAt(context, args[0], withAccess);
  const after = await versionAt(context, args[1], withAccess);
  const report = diffSnapshots(before.snapshot, after.snapshot, {
    before: before.access,
    after: after.access,
  });
  if (options.json) terminal.json(report);
  else terminal.print(formatDiff(report));
  return report.differences.some(({ impact }) => impact !== 'compatible') ? 1 : 0;
};
