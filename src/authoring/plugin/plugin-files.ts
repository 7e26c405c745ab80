import { readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { type Extension, installPath } from '../../embedded/extensions.js';
import type { SourceFile } from '../lint/locate.js';
import type { Location } from '../lint/model.js';
import { sourceFilesIn } from '../watch.js';

/** The files of a site's plugins and themes, under the paths by which their author knows them. */
export class PluginFiles {
  constructor(private readonly extensions: readonly Extension[]) {}

  /** Where a line that PHP reports is, from the working directory. Undefined for a file of WordPress. */
  locationOf(phpPath: string, line: number): Location | undefined {
    for (const extension of this.extensions) {
      // PHP follows a link to the real folder, and sees a copy or a mount inside the site.
      for (const root of [extension.folder.replaceAll(sep, '/'), `/${installPath(extension)}`]) {
        const at = phpPath.indexOf(`${root}/`);
        if (at !== -1) return { file: shown(extension, phpPath.slice(at + root.length)), line };
      }
    }
    return undefined;
  }

  sources(): SourceFile[] {
    return this.extensions.flatMap((extension) =>
      sourceFilesIn(extension.folder)
        .filter((path) => path.endsWith('.php'))
        .map((path) => ({
          file: shown(extension, relative(extension.folder, path)),
          text: readFileSync(path, 'utf8'),
        })),
    );
  }
}

const shown = ({ given }: Extension, inside: string): string => relative('', join(given, inside));
