// Usage: npm run demo -- [--keep] [--server FILE]. Boots WordPress, and has a real MCP client work on it.
import { once } from 'node:events';
import { existsSync } from 'node:fs';
import { resolve } from 'node:path';
import { fileURLToPath } from 'node:url';
import { parseArgs } from 'node:util';
import { seedBakery } from '../jobs/bakery.js';
import { envFor } from '../support/agent.js';
import { startSite } from '../wordpress/site.js';
import { changeAndUndo } from './job.js';

const built = fileURLToPath(new URL('../../dist/src/cli/main.js', import.meta.url));
const { keep = process.stdin.isTTY, server = built } = parseArgs({
  options: { keep: { type: 'boolean' }, server: { type: 'string' } },
}).values;
if (server === built && !existsSync(built)) await import('../../scripts/build.js');

console.log('Starting WordPress. The first start downloads it (67 MB).');
const site = await startSite({ companion: true });
try {
  console.log(`WordPress ${site.version} is at ${site.url}, on ${site.runtime} PHP.`);
  const launch = { command: process.execPath, args: [resolve(server)], env: envFor(site, 'editor') };
  // The demo leaves nothing behind, and downloads no search model.
  const forDemo = ['--state-dir', resolve(site.contentDir, 'adapter-state'), '--ranker', 'lexical'];
  await changeAndUndo(
    { ...launch, args: [...launch.args, ...forDemo] },
    { site, photo: await seedBakery(site) },
  );

  console.log(`\nTo try it from your own client, paste this. For other forms: wp-abilities setup --help\n`);
  console.log(JSON.stringify({ mcpServers: { wordpress: launch } }, null, 2));
  if (keep) {
    console.log(`\nwp-admin: ${site.url}/wp-admin/ (admin, ${site.users.admin.loginPassword})`);
    console.log('The site runs until Ctrl-C, and is then removed.');
    await Promise.race([once(process, 'SIGINT'), once(process, 'SIGTERM')]);
  } else console.log('\nThe site now stops. To keep it running: npm run demo -- --keep');
} finally {
  await site.stop();
}
