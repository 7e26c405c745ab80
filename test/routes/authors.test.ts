import { join } from 'node:path';
import { expect, it } from 'vitest';
import { lint } from '../../src/authoring/lint/lint.js';
import { Snapshot } from '../../src/catalog/snapshot.js';
import { cli } from '../support/cli.js';
import { scratchDir } from '../support/lifetime.js';
import { BOOKSHOP, derive } from './support.js';

it("tells a route's faults in terms of register_rest_route(), and none of the adapter's own wording", async () => {
  const abilities = derive({
    '/books': { GET: {}, POST: { genres: { type: 'array', description: 'Its genres.' } } },
    '/books/(?P<id>\\d+)': { GET: {}, 'POST,PUT': {} },
  });
  const { findings } = await lint(new Snapshot({ abilities, categories: [] }));
  expect(findings.map(({ ability, rule }) => `${ability} ${rule}`)).toEqual([
    'shop-v1/create-book array-without-items',
    'shop-v1/update-book undeclared-arguments',
  ]);
  expect(findings[0].fix).toMatch(
    /^\/\/ In POST \/shop\/v1\/books:\n\$args\['args'\]\['genres'\]\['items'\] = /,
  );
});

it('shows the author of a plugin with only routes what agents get', async () => {
  const [stateDir, name] = [scratchDir(), 'bookshop-v2/create-voucher'];
  const run = (...args: string[]) => cli([...args, '--json', '--state-dir', stateDir, '--ranker', 'lexical']);
  const plugin = ['--plugin', BOOKSHOP, '--routes', 'bookshop/v2'];
  const { findings } = JSON.parse((await run('lint', ...plugin)).stdout);
  expect(findings).toContainEqual(expect.objectContaining({ ability: name, rule: 'undeclared-arguments' }));

  const file = join(stateDir, 'snapshot.json');
  await run('snapshot', file, ...plugin);
  const preview = JSON.parse((await run('preview', name, '--catalog', file)).stdout);
  expect(preview).toMatchObject({ name, effect: 'destructive' });
});
