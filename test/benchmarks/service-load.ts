import { fork } from 'node:child_process';
import { once } from 'node:events';
import { cpSync, rmSync, symlinkSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { fileURLToPath } from 'node:url';
import { buildSync } from 'esbuild';
import { Pool } from 'undici';
import type { AbilityDefinition } from '../../src/catalog/ability.js';
import { loadShop } from '../evals/datasets.js';
import { serveOnLoopback } from '../service/support.js';
import { tempDir } from '../support/agent.js';

const REVISION = '2026-07-28';
const META = {
  'io.modelcontextprotocol/protocolVersion': REVISION,
  'io.modelcontextprotocol/clientInfo': { name: 'benchmark', version: '1' },
  'io.modelcontextprotocol/clientCapabilities': {},
};

export const median = (values: number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

export const queriesOf = (sharedDir: string) => loadShop(sharedDir).queries.map(({ query }) => query);

/** The routes of WordPress that the adapter reads, for any number of sites at /1, /2 and so on. */
export function simulateSites(abilitiesOf: (site: number) => readonly AbilityDefinition[]) {
  return serveOnLoopback((request, response) => {
    const { pathname, searchParams } = new URL(request.url ?? '', 'http://localhost');
    const route = searchParams.get('rest_route') ?? '';
    const send = (body: unknown, headers = {}) =>
      response.writeHead(200, { 'content-type': 'application/json', ...headers }).end(JSON.stringify(body));
    if (route === '/') return send({ name: pathname, namespaces: ['wp-abilities/v1'] });
    if (route.endsWith('/users/me')) return send({ id: 1, username: 'admin', roles: ['administrator'] });
    const all = route.endsWith('/abilities') ? abilitiesOf(Number(pathname.replaceAll('/', ''))) : [];
    const [size, page] = [Number(searchParams.get('per_page')), Number(searchParams.get('page') ?? 1)];
    send(all.slice((page - 1) * size, page * size), {
      'x-wp-total': all.length,
      'x-wp-totalpages': Math.ceil(all.length / size),
    });
  });
}

/** Plain JavaScript, as users run it: tsx adds work to every closure of ours, and none to the SDK's. */
function compileInto(outdir: string): string {
  const root = fileURLToPath(new URL('../..', import.meta.url));
  const entryPoints = ['src/**/*.ts', 'abilities/**/*.ts', 'test/benchmarks/service-server.ts'];
  buildSync({ absWorkingDir: root, entryPoints, outdir, outbase: '.', target: 'es2023' });
  for (const path of ['package.json', 'abilities/packs'])
    cpSync(join(root, path), join(outdir, path), { recursive: true });
  symlinkSync(join(root, 'node_modules'), join(outdir, 'node_modules'), 'junction');
  return join(outdir, 'test/benchmarks/service-server.js');
}

/** The service with this config, or one of the SDK's echo servers, in a process of its own. */
export async function startServer(what: object | 'echo' | 'low-level-echo') {
  const [kind, config] = typeof what === 'string' ? [what, {}] : ['service', what];
  const stateDir = tempDir();
  const configFile = join(stateDir, 'config.json');
  const ranker = process.env.WP_ABILITIES_RANKER ?? 'lexical';
  writeFileSync(
    configFile,
    JSON.stringify({ stateDir, ranker, port: 0, builtin: false, rateLimit: 1e8, ...config }),
  );
  const execArgv = [...process.execArgv.filter((flag) => flag.startsWith('--cpu-prof')), '--expose-gc'];
  const child = fork(compileInto(stateDir), [kind, configFile], { execArgv });
  child.on('exit', (code) => {
    if (code) throw new Error(`The server exited with ${code}.`);
  });
  const pool = new Pool((await once(child, 'message'))[0]);

  async function search(args: object) {
    const params = { name: 'search_abilities', arguments: args, _meta: META };
    const { statusCode, body } = await pool.request({
      method: 'POST',
      path: '/mcp',
      body: JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params }),
      headers: {
        authorization: `Basic ${btoa('admin:password')}`,
        'content-type': 'application/json',
        accept: 'application/json, text/event-stream',
        'mcp-protocol-version': REVISION,
        'mcp-method': 'tools/call',
        'mcp-name': params.name,
      },
    });
    const text = await body.text();
    if (statusCode !== 200 || !text.includes('"content"') || text.includes('"isError":true'))
      throw new Error(text);
  }

  return {
    /** Makes `count` searches, `atOnce` at a time, and gives how many that was a second. */
    async load(count: number, atOnce: number, argsOf: (n: number) => object) {
      let next = 0;
      const start = performance.now();
      const work = async () => {
        while (next < count) await search(argsOf(next++));
      };
      await Promise.all(Array.from({ length: atOnce }, work));
      return count / ((performance.now() - start) / 1000);
    },
    /** In megabytes: the heap after a collection, and the most that was ever resident. */
    async memory(): Promise<{ heap: number; peak: number }> {
      child.send('memory');
      return (await once(child, 'message'))[0];
    },
    async stop() {
      await pool.destroy();
      child.disconnect();
      await once(child, 'exit');
      rmSync(stateDir, { recursive: true });
    },
  };
}
