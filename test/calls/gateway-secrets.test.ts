import { fileURLToPath } from 'node:url';
import { expect, it } from 'vitest';
import { agentFor, useSite } from '../support/lifetime.js';
import { php } from '../wordpress/samples.js';

const site = useSite({ fixture: false, mustUse: [fileURLToPath(new URL('gateway.php', import.meta.url))] });

async function readBack(settings: object) {
  await site.php(`update_option( 'gateway_settings', ${php(settings)} );`);
  const agent = await agentFor({ site, settings: { routes: ['gateway/v1'] } });
  const { results } = await agent.call('search_abilities', { query: 'gateway settings' });
  const answer = await agent.run(results.find(({ name }) => name.startsWith('gateway')).name);
  expect(answer.isError).toBe(false);
  return answer;
}

const field = (id: string, value: string, label = 'Setting') => ({ id, label, type: 'text', value });

it('masks the keys and phrases that sign payments, as plain values and as fields of a form', async () => {
  const names =
    `pass_phrase trans_key working_key hash_key secretsha256 sha_in sha_out shaIn secret_word md5_key
    salt_key hashIV secret2 checksum_key`.split(/\s+/);
  const { text } = await readBack({
    plain: { ...Object.fromEntries(names.map((name) => [name, 'opensesame'])), acme_key: 'Q7opensesame' },
    form: [
      ...[...names, 'acme_key'].map((name) => field(name, 'opensesame')),
      field('clave', 'opensesame', 'Shared secret (live)'),
    ],
  });
  expect(text).not.toContain('opensesame');
  expect(text).toContain('working_key');
});

it('masks the credentials in an address that the site calls, and keeps the rest of it', async () => {
  const { result, text } = await readBack({
    delivery_url: 'https://example.com/orders?shop=north&token=opensesame',
    callbackUrl: 'https://example.com/hooks/4f9c2opensesame77ab/',
    form: [field('ipn_url', 'https://example.com/ipn?key=opensesame')],
  });
  expect(text).not.toContain('opensesame');
  expect(result.delivery_url).toBe('https://example.com/orders?shop=north&token=[masked secret]');
});

it('leaves keys that only name something, and public ones', async () => {
  const settings = {
    form_key: 'contact_form',
    step_key: 'step-2',
    display_key: '_reduced_stock',
    parent_key: 'group_5f3a1c9d2e4b7',
    order_key: 'wc_order_Ab3dEf6hIj9kL',
    publishable_key: 'pk_Ab3dEf6hIj9kL',
    webhook_url: 'https://example.com/hooks/order-created-2',
    form: [field('title', 'Card'), field('public_key', 'Ab3dEf6hIj9kL')],
  };
  expect((await readBack(settings)).result).toEqual(settings);
});
