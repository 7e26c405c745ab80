import { createRequire } from 'node:module';
import { dirname, join } from 'node:path';
import { AdapterError } from './errors.js';

const require = createRequire(import.meta.url);

/** Where this package is installed, whether it runs from `src/` or from `dist/`. */
export const PACKAGE_ROOT = dirname(require.resolve('wp-abilities-adapter/package.json'));

/** The files that run outside this process, and so are not compiled. */
export const RUNTIME_DIR = join(PACKAGE_ROOT, 'src/embedded/runtime');

/** Throws, with the command that installs them, unless all of `packages` (name to version) are there. */
export function requirePackages(packages: Readonly<Record<string, string>>, purpose: string): void {
  const missing = Object.entries(packages).filter(([name]) => !isInstalled(name));
  if (missing.length === 0) return;
  const specs = missing.map(([name, version]) => `${name}@${version}`).join(' ');
  throw new AdapterError('package_missing', `${purpose} needs packages that are not installed.`, {
    hint: `Run, where wp-abilities-adapter is installed (with --global if it is): npm install ${specs}`,
  });
}

function isInstalled(name: string): boolean {
  try {
    require.resolve(name);
    return true;
  } catch (error) {
    return (error as NodeJS.ErrnoException).code !== 'MODULE_NOT_FOUND';
  }
}
