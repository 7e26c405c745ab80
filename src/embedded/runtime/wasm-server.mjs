// Usage: wasm-server.mjs '{"folder", "links", "port", "ini"}'. What `php -S … router.php` does, in WebAssembly.
import { createServer } from 'node:http';
import { getPHPLoaderModule } from '@php-wasm/node-8-3';
import { loadPHPRuntime, PHP, setPhpIniEntries } from '@php-wasm/universal';

const ROOT = '/site';
const { folder, links, port, ini } = JSON.parse(process.argv[2]);

const createRuntime = async () =>
  loadPHPRuntime(await getPHPLoaderModule(), {
    processId: 1,
    quit(_code, error) {
      throw error;
    },
  });

const mountOf = (root) => (_php, FS, at) => {
  FS.mkdirTree(at);
  FS.mount(FS.filesystems.NODEFS, { root }, at);
  return () => FS.unmount(at);
};

const php = new PHP(await createRuntime());
await php.setSapiName('cli-server');
await setPhpIniEntries(php, ini);
// The runtime leaks memory, and does not survive every fatal error.
php.enableRuntimeRotation({ recreateRuntime: createRuntime, maxRequests: 400 });
await php.mount(ROOT, mountOf(folder));
for (const [path, target] of Object.entries(links)) await php.mount(`${ROOT}/${path}`, mountOf(target));

async function answer(request) {
  return php
    .run({
      scriptPath: `${ROOT}/router.php`,
      relativeUri: request.url,
      method: request.method,
      headers: request.headers,
      body: Buffer.concat(await request.toArray()),
      $_SERVER: { REMOTE_ADDR: '127.0.0.1', HTTPS: '' },
    })
    .catch((error) => error.response ?? Promise.reject(error));
}

const server = createServer((request, response) =>
  answer(request)
    .then(({ httpStatusCode, headers, bytes }) =>
      // PHP blocks this thread, so an idle connection would time out just as it is used again.
      response.writeHead(httpStatusCode, { ...headers, connection: 'close' }).end(bytes),
    )
    .catch((error) => response.writeHead(500).end(error.message)),
);
server.listen(port, '127.0.0.1', () =>
  console.error(`PHP (http://127.0.0.1:${server.address().port}) started`),
);
