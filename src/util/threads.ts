import { Worker, type WorkerOptions } from 'node:worker_threads';

/** Starts a worker on one of our modules, named by its `.js` address, whether we run from source or built. */
export function startThread(module: URL, options: WorkerOptions): Worker {
  if (!import.meta.url.endsWith('.ts')) return new Worker(module, { ...options, execArgv: [] });
  // A worker does not inherit the TypeScript loader.
  const entry = JSON.stringify(module.href.replace(/\.js$/, '.ts'));
  const tsx = JSON.stringify(import.meta.resolve('tsx/esm/api'));
  const loader = `import(${tsx}).then(({ register }) => register() && import(${entry}))`;
  return new Worker(loader, { ...options, execArgv: [], eval: true });
}
