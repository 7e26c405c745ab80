import writeFileAtomic from 'write-file-atomic';
import { UsageError } from '../../catalog/errors.js';
import { plural } from '../../catalog/text.js';
import { toSnapshotFile } from '../../sources/snapshot-format.js';
import type { CommandAction } from '../context.js';

export const snapshot: CommandAction<{ out?: string }> = async ({ args, options, open, terminal }) => {
  const adapter = await open();
  const file = toSnapshotFile(await adapter.session().site().catalog.load());
  const path = args[0] ?? options.out;
  if (!path || path === '-') {
    terminal.json(file);
    return 0;
  }
  await writeFileAtomic(path, `${JSON.stringify(file, null, 2)}\n`).catch(({ code }) => {
    throw new UsageError(`Cannot write ${path} (${code}).`);
  });
  terminal.note(`Saved ${plural(file.abilities.length, 'ability', 'abilities')} to ${path}.`);
  return 0;
};
