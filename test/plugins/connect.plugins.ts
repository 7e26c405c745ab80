import { expect, it } from 'vitest';
import { newHome, pasted } from '../cli/support.js';
import { describePlugins } from './support.js';

describePlugins(['woocommerce'], {}, (site) => {
  const connect = async (user, ...flags: string[]) =>
    (await user.run(['connect', site.url, '--paste', '--json', ...flags], pasted(site.users.admin))).json();

  it("lets an agent with connect's defaults change a price, make a coupon and undo", async () => {
    const user = newHome();
    expect(await connect(user, '--client', 'cursor')).toMatchObject({
      profile: 'site-and-store',
      routes: ['auto'],
    });
    const call = await user.start(user.servers('cursor').wordpress);
    const write = async (name: string, input: object) => {
      const tool = 'run_destructive_ability';
      const first = await call(tool, { name, input });
      const answer = first.error?.confirm
        ? await call(tool, { name, input, _confirm: first.error.confirm })
        : first;
      expect(answer.error).toBeUndefined();
      return answer;
    };
    const { id } = (
      await site.rest('admin', '/wc/v3/products', { body: { name: 'Rye', regular_price: '4.00' } })
    ).body;
    const price = () => site.php(`return get_post_meta(${id}, '_regular_price', true);`);
    const { change } = await write('wc-v3/update-product', { id, regular_price: '4.20' });
    expect(await price()).toBe('4.20');
    await write('wc-v3/create-coupon', { code: 'friday', amount: '10', discount_type: 'percent' });
    await write('wp/undo-change', { change });
    expect(await price()).toBe('4.00');
  });

  it('turns on no routes that the profile hides, and none for an entry that was there', async () => {
    const user = newHome();
    expect((await connect(user, '--client', 'cursor', '--profile', 'site-editor')).routes).toEqual([]);
    expect((await connect(user, '--client', 'cursor', '--profile', 'full')).routes).toEqual([]);
    expect((await connect(user, '--client', 'codex')).routes).toEqual(['auto']);
    const list = async (client: string) =>
      (
        await (
          await user.start(user.servers(client).wordpress)
        )('run_read_ability', { name: 'wc-v3/list-products' })
      ).isError;
    expect([await list('cursor'), await list('codex')]).toEqual([true, false]);
  });
});
