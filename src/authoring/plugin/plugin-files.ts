import { readFileSync } from 'node:fs';
import { join, relative, sep } from 'node:path';
import { type Extension, installPath } from '../../embedded/extensions.js';
import type { SourceFile } from '../lint/locate.js';
import type { Location } from '../lint/model.js';
import { sourceFilesIn } from '../watch.js';

/** Where Composer, and the tools that prefix its packages, put other people's code. */
const VENDORED = /\/(vendor([-_]\w+)?|third[-_]?party|jetpack_vendor)\//i;

interface FileInExtension {
  readonly extension: Extension;
  /** Its path within the plugin or theme, with a leading slash. */
  readonly inside: string;
}

/** The files of a site's plugins and themes, under the paths by which their author knows them. */
export class PluginFiles {
  constructor(private readonly extensions: readonly Extension[]) {}

  /** Where a line that PHP reports is, from the working directory. Undefined for a file of WordPress. */
  locationOf(phpPath: string, line: number): Location | undefined {
    const found = this.#find(phpPath);
    return found && { file: shown(found.extension, found.inside), line };
  }

  /** Whether a bundled library registered an ability by itself. One in the plugin's own namespace is the plugin's. */
  isVendored(name: string, phpPaths: readonly string[]): boolean {
    const files = phpPaths.flatMap((path) => this.#find(path) ?? []);
    const isOfLibrary = ({ extension, inside }: FileInExtension) =>
      VENDORED.test(inside) && !name.startsWith(`${extension.slug}/`);
    return files.length > 0 && files.every(isOfLibrary);
  }

  #find(phpPath: string): FileInExtension | undefined {
    for (const extension of this.extensions) {
      // PHP follows a link to the real folder, and sees a copy or a mount inside the site.
      for (const root of [extension.folder.replaceAll(sep, '/'), `/${installPath(extension)}`]) {
        const at = phpPath.indexOf(`${root}/`);
        if (at !== -1) return { extension, inside: phpPath.slice(at + root.length) };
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
