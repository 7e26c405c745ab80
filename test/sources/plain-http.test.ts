import pLimit from 'p-limit';
import { expect, it } from 'vitest';
import { parseAddress } from '../../src/sources/wordpress/address.js';
import { WordPressSource } from '../../src/sources/wordpress/source.js';

/** Signs in to a site that exists only as this function, and gives the protocols that the password went over. */
async function signIn(url: string, { hasHttps = true, allowHttp = false } = {}) {
  const protocols = new Set();
  const fetch = async ({ protocol }) => {
    if (protocol === 'https:' && !hasHttps)
      throw new TypeError('fetch failed', { cause: { code: 'ECONNREFUSED' } });
    protocols.add(protocol);
    return Response.json({ id: 1, namespaces: ['wp-abilities/v1'] });
  };
  const source = new WordPressSource({
    address: parseAddress(url),
    credentials: { username: 'a', password: 'b' },
    network: { open: async () => ({ fetch }) },
    limit: pLimit(1),
    timeoutMs: 20_000,
    allowHttp,
  });
  const { code } = await source.signIn().catch((error) => error);
  return [...protocols, ...(code ? [code] : [])];
}

it('uses HTTPS for a site that was typed with http://, or else refuses it', async () => {
  expect(await signIn('http://shop.example.com')).toEqual(['https:']);
  expect(await signIn('http://shop.example.com', { hasHttps: false })).toEqual(['https_required']);
});

it('uses plain HTTP for a local site, and where a setting allows it', async () => {
  expect(await signIn('http://localhost:8080')).toEqual(['http:']);
  expect(await signIn('http://shop.example.com', { hasHttps: false, allowHttp: true })).toEqual(['http:']);
});
