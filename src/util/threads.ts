import { join } from 'node:path';
import { pathToFileURL } from 'node:url';
import { Worker, type WorkerOptions } from 'node:worker_threads';
import { PACKAGE_ROOT } from './optional.js';

/** Starts a worker on one of our modules, named by its path under `src/` without the extension. */
export function startThread(module: string, options: WorkerOptions): Worker {
  const all = { ...options, execArgv: [] };
  if (!import.meta.url.endsWith('.ts')) return new Worker(join(PACKAGE_ROOT, `dist/src/${module}.js`), all);
  // Tests run from source, and a worker does not inherit their TypeScript loader.
  const entry = JSON.stringify(pathToFileURL(join(PACKAGE_ROOT, `src/${module}.ts`)));
  const tsx = JSON.stringify(import.meta.resolve('tsx/esm/api'));
  return new Worker(`import(${tsx}).then(({ register }) => register() && import(${entry}))`, {
    ...all,
    eval: true,
  });
}
