import { mkdirSync, rmSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { tempDir } from '../support/agent.js';
import { cli, cliEnv } from '../support/cli.js';
import { startSite } from '../wordpress/site.js';

const ABILITIES = 200;
const ROLES = ['administrator', 'editor', 'author', 'contributor', 'subscriber'];

/** Every second ability writes. Each has one example, so each is run once as a visitor and once as each role. */
const PLUGIN = `<?php /* Plugin Name: Shelves */
add_action('wp_abilities_api_init', function () {
  for ($n = 0; $n < ${ABILITIES}; $n++) wp_register_ability("shelves/item-$n", [
    'label' => "Item $n", 'description' => "Works on item $n.", 'category' => 'site',
    'input_schema' => ['type' => 'object', 'properties' => ['text' => ['type' => 'string']], 'required' => ['text']],
    'permission_callback' => fn () => current_user_can('edit_posts'),
    'execute_callback' => fn ($input) => $n % 2 ? update_option("item_$n", $input['text']) : get_option("item_$n"),
    'meta' => ['show_in_rest' => true, 'annotations' => ['readonly' => !($n % 2)], 'ai' => ['examples' => [['text' => 'a']]]],
  ]);
});`;

async function timed<T>(work: () => Promise<T>): Promise<[number, T]> {
  const start = performance.now();
  const result = await work();
  return [(performance.now() - start) / 1000, result];
}

/** One after another, on a site that is already running and is never reset. */
async function plainCalls(folder: string): Promise<[number, number]> {
  const site = await startSite({ fixture: false, plugins: [folder] });
  try {
    const callers = [{}];
    for (const role of ROLES) {
      const { username, password } = await site.userWithRole(role);
      callers.push({ authorization: `Basic ${btoa(`${username}:${password}`)}` });
    }
    return await timed(async () => {
      for (let n = 0; n < ABILITIES; n++) {
        const route = `/wp-abilities/v1/abilities/shelves/item-${n}/run`;
        for (const headers of callers) {
          const { status } = await (n % 2
            ? site.rest(null, route, { headers, body: { input: { text: 'a' } } })
            : site.rest(null, `${route}?input[text]=a`, { headers }));
          if (![200, 401, 403].includes(status)) throw new Error(`${route} answered ${status}.`);
        }
      }
      return ABILITIES * callers.length;
    });
  } finally {
    await site.stop();
  }
}

export default async function benchmark() {
  const scratch = tempDir();
  const folder = join(scratch, 'shelves');
  mkdirSync(folder);
  writeFileSync(join(folder, 'shelves.php'), PLUGIN);
  try {
    const [plain, calls] = await plainCalls(folder);
    const [checked, outcome] = await timed(() =>
      cli(['check', '--plugin', folder, '--json'], { ...process.env, ...cliEnv(scratch) }),
    );
    const { runs, unexercised } = outcome.json();
    if (runs < calls || unexercised.length > 0) throw new Error(`check left some of ${calls} calls out.`);
    return [
      { name: `check ${ABILITIES} abilities (${runs} runs), start-up included`, value: checked, unit: 's' },
      {
        name: 'one run, against a plain REST call',
        value: checked / runs / (plain / calls),
        unit: '×',
        atMost: 3,
      },
    ];
  } finally {
    rmSync(scratch, { recursive: true, force: true });
  }
}
