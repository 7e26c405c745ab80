import { existsSync, readFileSync, statSync } from 'node:fs';
import { join, resolve } from 'node:path';
import { UsageError } from '../../util/errors.js';
import { replaceFile } from '../../util/files.js';
import { PACKAGE_ROOT } from '../../util/optional.js';
import type { CommandAction } from '../context.js';

const ZIP = 'wp-abilities-companion.zip';

export const companion: CommandAction = async ({ args: [target = '.'], options, terminal }) => {
  const path = existsSync(target) && statSync(target).isDirectory() ? resolve(target, ZIP) : resolve(target);
  if (existsSync(path) && !/\.zip$/i.test(path))
    throw new UsageError(`${path} exists and is not a zip, so it was left as it is.`);
  await replaceFile(path, readFileSync(join(PACKAGE_ROOT, 'dist', ZIP))).catch(({ code }) => {
    throw new UsageError(`Cannot write ${path} (${code}).`);
  });
  if (options.json) terminal.json({ file: path });
  else terminal.print(`Wrote ${path}.\nUpload it in wp-admin, under Plugins → Add Plugin → Upload Plugin.`);
  return 0;
};
