import { assertReachable } from '../../authoring/plugin/missing.js';
import { toSnapshotFile } from '../../sources/snapshot-format.js';
import { UsageError } from '../../util/errors.js';
import { replaceFile } from '../../util/files.js';
import { plural } from '../../util/text.js';
import { openAuthorSource, type SourceOptions } from '../author-source.js';
import type { CommandAction } from '../context.js';

export const snapshot: CommandAction<SourceOptions & { out?: string }> = async (context) => {
  const { args, options, terminal } = context;
  const { adapter, plugin } = await openAuthorSource(context, assertReachable);
  const file = toSnapshotFile(
    await adapter
      .session()
      .site()
      .catalog.read('reloaded')
      .finally(() => plugin?.stop()),
  );
  const path = args[0] ?? options.out;
  if (!path || path === '-') {
    terminal.json(file);
    return 0;
  }
  await replaceFile(path, `${JSON.stringify(file, null, 2)}\n`).catch(({ code }) => {
    throw new UsageError(`Cannot write ${path} (${code}).`);
  });
  terminal.note(`Saved ${plural(file.abilities.length, 'ability', 'abilities')} to ${path}.`);
  return 0;
};
