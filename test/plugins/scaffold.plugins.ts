import { symlinkSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { envFor } from '../support/agent.js';
import { cli, cliEnv } from '../support/cli.js';
import { scratchDir } from '../support/lifetime.js';
import { describePlugins, setupFile } from './support.js';

const ROLES = [null, 'subscriber', 'author', 'editor', 'admin'] as const;

describePlugins(['woocommerce', 'redirection'], { setupFile }, (site) => {
  it('scaffolds abilities that work, and that refuse each role that the routes refuse', async () => {
    const folder = join(scratchDir(), 'shop-abilities');
    const args = [
      'scaffold',
      folder,
      '--routes',
      'wc/v3,redirection/v1',
      '--include',
      'wc-v3/*coupon*,redirection-v1/*',
    ];
    expect(await cli(args, cliEnv(scratchDir(), envFor(site)))).toMatchObject({ code: 0 });
    symlinkSync(folder, join(site.contentDir, 'plugins/shop-abilities'));
    await site.php(
      `require_once ABSPATH . 'wp-admin/includes/plugin.php'; return activate_plugin( 'shop-abilities/shop-abilities.php' );`,
    );
    const run = (user, name: string, input?: object) =>
      site.rest(user, `/wp-abilities/v1/abilities/${name}/run`, input && { body: { input } });

    const coupon = (await run('admin', 'wc-v3/create-coupon', { code: 'friday', amount: '5' })).body;
    expect((await run('admin', 'wc-v3/update-coupon', { id: coupon.id, amount: '7' })).body.amount).toBe(
      '7.00',
    );
    expect((await run('admin', 'wc-v3/list-coupons')).body).toMatchObject({
      total: 1,
      items: [{ code: 'friday' }],
    });
    await run('admin', 'redirection-v1/create-redirect', { url: '/old/', action_data: { url: '/new/' } });
    expect((await fetch(`${site.url}/old/`, { redirect: 'manual' })).headers.get('location')).toBe('/new/');

    const pairs = [
      ['wc-v3/list-coupons', '/wc/v3/coupons'],
      ['wc-v3/update-coupon', `/wc/v3/coupons/${coupon.id}`, { id: coupon.id, amount: '8' }],
      ['redirection-v1/list-redirects', '/redirection/v1/redirect'],
      [
        'redirection-v1/create-redirect',
        '/redirection/v1/redirect',
        { url: '/a/', action_data: { url: '/b/' }, match_type: 'url', action_type: 'url', group_id: 1 },
      ],
    ] as const;
    for (const [name, route, body] of pairs)
      for (const user of ROLES)
        expect([name, user, (await run(user, name, body)).status]).toEqual([
          name,
          user,
          (await site.rest(user, route, { body })).status,
        ]);
  });
});
