import { statSync } from 'node:fs';
import { diffSnapshots, formatDiff } from '../../authoring/diff/diff.js';
import type { AbilityDefinition } from '../../catalog/ability.js';
import { Snapshot } from '../../catalog/snapshot.js';
import { readJsonFile } from '../../config/json-file.js';
import { fromSnapshotFile, toSnapshotFile } from '../../sources/snapshot-format.js';
import type { CommandAction, CommandContext } from '../context.js';
import { startPluginSite } from '../plugin-site.js';
import type { PluginOptions } from '../with-plugins.js';

/** A snapshot file, a plugin's folder, or without a path the source that the settings name. */
async function definitionsAt(
  context: CommandContext<PluginOptions>,
  path: string | undefined,
): Promise<readonly AbilityDefinition[]> {
  if (path === undefined)
    return toSnapshotFile(await (await context.open()).session().site().catalog.read('reloaded')).abilities;
  if (!statSync(path, { throwIfNoEntry: false })?.isDirectory())
    return fromSnapshotFile(readJsonFile(path), path).abilities;
  const site = await startPluginSite(context, { plugins: [...(context.options.plugin ?? []), path] });
  try {
    return (await site.inspect()).listed;
  } finally {
    await site.stop();
  }
}

export const diff: CommandAction<PluginOptions> = async (context) => {
  const { args, options, terminal } = context;
  // Without config, whose overrides would hide a change of effect.
  const read = async (path: string | undefined) =>
    new Snapshot({ abilities: await definitionsAt(context, path), categories: [] });
  const report = diffSnapshots(await read(args[0]), await read(args[1]));
  if (options.json) terminal.json(report);
  else terminal.print(formatDiff(report));
  return report.counts.breaking + report.counts['raises-effect'] > 0 ? 1 : 0;
};
