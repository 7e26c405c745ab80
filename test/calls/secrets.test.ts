import fc from 'fast-check';
import { expect, it } from 'vitest';
import { maskResult } from '../../src/calls/secrets/mask.js';
import { createAdapter } from '../../src/index.js';
import { MASK } from '../../src/util/secrets/text.js';
import { definition } from '../support/definitions.js';
import { scratchDir } from '../support/lifetime.js';
import { corpusDefinitions, sharedDir } from '../support/shared.js';

const KEY = 'Zk3pQ9vT7mWx2LbN8cRd4YhF';
const masked = (value, ability = {}, input = undefined) => maskResult(value, ability, input).value;

it.each([
  { gateway: { secret_key: KEY } },
  { smtp: { Password: KEY, host: 'mail.example' } },
  { apiKey: KEY },
  { fields: [{ id: 'payee_code', type: 'password', value: KEY }] },
  { accounts: [{ refresh_token: KEY }] },
  { AUTH_SALT: KEY },
  { mailer_key: KEY },
  { option_name: 'smtp_password', option_value: KEY },
  { settings: { secret_key: { id: 'secret_key', label: 'Secret key', value: KEY } } },
  { content: `<?php\ndefine( 'DB_PASSWORD', '${KEY}' );` },
  { value: `a:1:{s:7:"api_key";s:24:"${KEY}";}` },
  { json: JSON.stringify({ client_secret: KEY }) },
  { log: `POST https://api.example/?api_key=${KEY}&page=2` },
  { database: `mysql://root:${KEY}@db.example/shop` },
  { keys: [{ id: 1, key: KEY }] },
  { log: `Connected. API key: ${KEY}` },
  { xml: `<password>${KEY}</password>` },
  { session: `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjMifQ.${KEY}` },
  { note: `Use sk_live_${KEY} here.` },
  { text: `-----BEGIN RSA PRIVATE KEY-----\n${KEY}\n-----END RSA PRIVATE KEY-----` },
])('masks the secret in %j', (result) => {
  const text = JSON.stringify(masked(result));
  expect(text).not.toContain(KEY);
  expect(text).toContain(MASK);
});

it('masks by the output schema, and by what was asked for', () => {
  const outputSchema = { properties: { pin: { format: 'password' } } };
  expect(masked({ pin: '8812', id: 'a' }, { outputSchema })).toEqual({ pin: MASK, id: 'a' });
  expect(masked({ value: KEY }, {}, { name: 'stripe_secret' })).toEqual({ value: MASK });
});

it.each([
  { next_page_token: KEY, cursor: KEY, nextToken: KEY },
  { confirmation_token: KEY, confirm_token: KEY, previewToken: KEY },
  { next_cursor: `eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjMifQ.${KEY}` },
  { key: 'field_64ab12cd34ef5', license: 'GPL-2.0-or-later' },
  { confirmation: { token: KEY } },
  { message: 'Repeat the call with this token to confirm.', token: KEY },
  { publishable_key: KEY, order_key: KEY, meta_key: KEY, api_key_id: KEY },
  { has_password: true, password: '', use_api_key: 'yes', max_tokens: 4096 },
  { content: 'Choose a strong password: it is your secret.' },
])('leaves %j as it is', (result) => {
  expect(masked(result)).toBe(result);
});

it.each(['-----BEGIN PRIVATE KEY-----', 'Bearer ', 'sk_live_'])('copes with 10 MB after %j', (start) => {
  expect(masked(start + 'a'.repeat(1e7)).slice(0, 30)).toContain(MASK);
});

it('finds a secret at any depth, and changes nothing around it', () => {
  const path = fc.array(fc.constantFrom('data', 'items', 'a b', 0), { maxLength: 30 });
  const nest = (keys, value) =>
    keys.reduce((inner, key) => (key === 0 ? [inner] : { [key]: inner, n: 1 }), value);
  fc.assert(
    fc.property(path, (keys) => {
      expect(masked(nest(keys, { api_key: KEY }))).toEqual(nest(keys, { api_key: MASK }));
    }),
    { seed: 14 },
  );
});

it('says that it masked, refuses the mask as input, and reveals for an ability that config names', async () => {
  const sent = [];
  const input_schema = { type: 'object', additionalProperties: true };
  const abilities = [
    definition('t/get'),
    definition('t/show'),
    definition('t/save', 'write', { input_schema }),
  ];
  const source = {
    origin: { name: 'test' },
    load: async () => ({ abilities, categories: [] }),
    prepare: ({ name }) => ({ send: async () => sent.push(name) && { value: { secret_key: KEY } } }),
  };
  const settings = { stateDir: scratchDir(), abilities: { 't/show': { reveal: true } } };
  const adapter = await createAdapter({ source, settings, env: {} });
  const run = (name, input?) =>
    adapter.services.pipeline.run(adapter.session(), { name, input }, { client: 't' });
  const { value, warnings } = await run('t/get');
  expect([value, warnings]).toEqual([{ secret_key: MASK }, [expect.stringContaining('reveal')]]);
  await expect(run('t/save', value)).rejects.toMatchObject({ code: 'masked_value' });
  expect((await run('t/show')).value).toEqual({ secret_key: KEY });
  expect(sent).toEqual(['t/get', 't/show']);
  await adapter.close();
});

it.skipIf(!sharedDir)("keeps every paging and confirmation token of the corpus's results", () => {
  const handles = corpusDefinitions().flatMap(({ name, input_schema, output_schema }) => {
    const found = [];
    const sample = (schema, path) => {
      if (schema?.items) return [sample(schema.items, path)];
      if (schema?.properties)
        return Object.fromEntries(
          Object.entries(schema.properties).map(([key, child]) => [key, sample(child, key)]),
        );
      if (
        !/cursor|token/i.test(path) ||
        !/pag|next|cursor|resume|confirm|preview/i.test(`${path} ${schema.description}`)
      )
        return 'text';
      found.push(`${KEY}${found.length}-${path}`);
      return found.at(-1);
    };
    const ability = { inputSchema: input_schema, outputSchema: output_schema };
    const text = JSON.stringify(masked(sample(output_schema, ''), ability));
    return found.map((value) => ({ name, value, isKept: text.includes(value) }));
  });
  expect(handles.length).toBeGreaterThan(0);
  expect(handles.filter(({ isKept }) => !isKept)).toEqual([]);
});
