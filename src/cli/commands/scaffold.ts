import { lstatSync, mkdirSync, writeFileSync } from 'node:fs';
import { basename, dirname, join, resolve } from 'node:path';
import { scaffoldFiles } from '../../authoring/scaffold/scaffold.js';
import { DERIVED } from '../../catalog/origin.js';
import { UsageError } from '../../util/errors.js';
import { plural } from '../../util/text.js';
import { openAuthorSource, type SourceOptions } from '../author-source.js';
import type { CommandAction } from '../context.js';

export const scaffold: CommandAction<SourceOptions> = async (context) => {
  const { args, terminal } = context;
  const folder = args[0] as string;
  const { adapter, plugin } = await openAuthorSource(context, () => {});
  const session = adapter.session();
  const site = session.site();
  const view = session.viewOf(site, await site.catalog.read('reloaded').finally(() => plugin?.stop()));
  const abilities = view.abilities.filter(({ origin }) => origin.name === DERIVED.name);
  if (abilities.length === 0)
    throw new UsageError(
      ['There are no routes to make abilities of.', ...view.snapshot.warningsOf(DERIVED)].join(' '),
      'Name a REST namespace with --routes, such as my-plugin/v1, and check any filters.',
    );
  writeNewFiles(folder, scaffoldFiles(basename(resolve(folder)), abilities, view.snapshot));
  terminal.print(`Wrote a plugin with ${plural(abilities.length, 'ability', 'abilities')} to ${folder}.`);
  terminal.note(
    'Read its descriptions and annotations, and then run lint and check on it, beside your plugin.',
  );
  return 0;
};

function writeNewFiles(folder: string, files: ReadonlyMap<string, string>): void {
  try {
    const taken = [...files.keys()].find((path) => lstatSync(join(folder, path), { throwIfNoEntry: false }));
    if (taken)
      throw new UsageError(
        `${join(folder, taken)} exists, so nothing was written.`,
        'Choose another folder.',
      );
    for (const [path, code] of files) {
      mkdirSync(dirname(join(folder, path)), { recursive: true });
      writeFileSync(join(folder, path), code, { flag: 'wx' });
    }
  } catch (error) {
    throw error instanceof UsageError
      ? error
      : new UsageError(`Cannot write to ${folder} (${(error as NodeJS.ErrnoException).code}).`);
  }
}
