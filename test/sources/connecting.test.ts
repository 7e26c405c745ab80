import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import { readFileSync } from 'node:fs';
import { createServer } from 'node:https';
import { join } from 'node:path';
import { describe, expect, it, onTestFinished } from 'vitest';
import { envFor } from '../support/agent.js';
import { cli, cliEnv } from '../support/cli.js';
import { agentFor, scratchDir, useSite } from '../support/lifetime.js';
import { answerWith, onRuns, proxyTo } from '../support/proxy.js';

const site = useSite();
const whoAmI = async (options) => {
  const { user, error } = await (await agentFor({ site, ...options })).call('site_info');
  return error ?? user.login;
};
async function doctor(env) {
  const { json, code } = await cli(['doctor', '--json'], cliEnv(scratchDir(), { ...envFor(site), ...env }));
  const failed = json().checks.find(({ status }) => status === 'failed');
  expect(code).toBe(failed ? 1 : 0);
  return failed;
}

describe.each([
  ['at the root, with pretty permalinks', site],
  ['in a subdirectory, with plain permalinks', useSite({ path: '/blog', permalinks: 'plain' })],
])('a site %s', (_, target) => {
  it.each([
    'URL',
    ' "URL/" ',
    'HOST',
    'URL/wp-admin/edit.php?post_type=page',
    'URL/wp-login.php',
    'URL/wp-json/',
    'URL/wp-json/mcp/mcp-adapter-default-server',
    'URL/?rest_route=/wp/v2/posts',
    'URL/?p=1',
  ])('is found from %j', async (pasted) => {
    const url = pasted.replace('URL', target.url).replace('HOST', target.url.replace('http://', ''));
    const agent = await agentFor({ site: target, url });
    expect((await agent.run('services/get-service', { id: 1 })).result.id).toBe(1);
  });
});

describe('credentials', () => {
  it('takes a password with quotes, or without its spaces', async () => {
    const { username, password } = site.users.admin;
    for (const typed of [
      `"${password}"`,
      password.replaceAll(' ', ''),
      password.replace(/\w{4}\B/g, '$& '),
    ]) {
      expect(await whoAmI({ env: { WP_API_PASSWORD: typed } })).toBe(username);
    }
  });

  it('sends a bearer token and custom headers', async () => {
    const { username, password } = site.users.editor;
    const { url } = await proxyTo(site.url, (exchange) => {
      const { headers } = exchange.request;
      if (headers['x-pass'] !== 'a, b') return answerWith(403, '<h1>Forbidden</h1>')(exchange);
      if (headers.authorization === 'Bearer t0ken')
        headers.authorization = `Basic ${btoa(`${username}:${password}`)}`;
      return exchange.pass();
    });
    const env = {
      WP_API_USERNAME: '',
      WP_API_PASSWORD: '',
      JWT_TOKEN: 't0ken',
      CUSTOM_HEADERS: 'X-Pass: a, b,X-Other:c',
    };
    expect(await whoAmI({ url, env })).toBe(username);
  });

  it('never follows a redirect to another origin with them', async () => {
    const seen = [];
    const elsewhere = await proxyTo(site.url, (exchange) => {
      seen.push(exchange.request.headers.authorization, exchange.request.headers['x-pass']);
      return exchange.pass();
    });
    const { url } = await proxyTo(site.url, ({ request, response }) =>
      response.writeHead(301, { location: elsewhere.url + request.url }).end(),
    );
    expect(await whoAmI({ url, env: { CUSTOM_HEADERS: 'X-Pass:p' } })).toMatchObject({ code: 'site_moved' });
    expect(seen.filter(Boolean)).toEqual([]);
  });

  it('goes through an HTTP proxy', async () => {
    const targets = [];
    const { url } = await proxyTo(site.url, ({ request, response }) => {
      targets.push(request.url);
      response.writeHead(407).end();
    });
    expect(await whoAmI({ env: { HTTP_PROXY: url } })).toMatchObject({ code: 'proxy_error' });
    expect(targets[0]).toContain(site.url);
    expect(await whoAmI({ env: { HTTP_PROXY: url, NO_PROXY: '127.0.0.1' } })).toBe(site.users.admin.username);
  });

  it('does not act as a visitor when the password is wrong, and lists both causes', async () => {
    const error = await whoAmI({ env: { WP_API_PASSWORD: 'a'.repeat(24) } });
    expect(error.code).toBe('authentication_failed');
    expect(JSON.stringify(error)).toMatch(/Authorization header/);
  });

  it('notices a login password, and links the profile page', async () => {
    const error = await whoAmI({ env: { WP_API_PASSWORD: 'example123' } });
    expect(JSON.stringify(error)).toMatch(/24.*profile\.php/);
    expect(JSON.stringify(error)).not.toContain('example123');
  });
});

describe('doctor', () => {
  const behind = async (handle) => ({ WP_API_URL: (await proxyTo(site.url, handle)).url });

  it('passes a sound site', async () => {
    expect(await doctor({})).toBeUndefined();
  });

  it.each([
    ['credentials', 'wrong_password', async () => ({ WP_API_PASSWORD: 'a'.repeat(24) })],
    ['address', 'not_wordpress', () => behind(answerWith(200, '<html></html>'))],
    ['address', 'site_unreachable', async () => ({ WP_API_URL: await closedPort() })],
    [
      'firewall',
      'blocked_by_firewall',
      () => behind(answerWith(403, '<title>Just a moment...</title>', { 'cf-mitigated': 'challenge' })),
    ],
    [
      'header',
      'authorization_header_stripped',
      () =>
        behind((exchange) => {
          delete exchange.request.headers.authorization;
          return exchange.pass();
        }),
    ],
    [
      'version',
      'abilities_api_missing',
      () =>
        behind(async ({ forward, response }) => {
          const { status, headers, body } = await forward();
          response.writeHead(status, headers).end(String(body).replaceAll('wp-abilities', 'something-else'));
        }),
    ],
  ])('fails the %s check with %s', async (check, code, env) => {
    expect(await doctor(await env())).toMatchObject({ check, code });
  });

  it('names a self-signed certificate and its cure, to the agent too', async () => {
    const [key, cert] = ['key.pem', 'cert.pem'].map((name) => join(scratchDir(), name));
    const request = 'req -x509 -newkey rsa:2048 -nodes -subj /CN=test -addext subjectAltName=IP:127.0.0.1';
    execFileSync('openssl', [...request.split(' '), '-keyout', key, '-out', cert], { stdio: 'ignore' });
    const server = createServer({ key: readFileSync(key), cert: readFileSync(cert) }, (_, response) =>
      response.end('hi'),
    );
    await once(server.listen(0, '127.0.0.1'), 'listening');
    onTestFinished(() => void server.close());
    const url = `https://127.0.0.1:${server.address().port}`;

    expect(await whoAmI({ url })).toMatchObject({
      code: 'tls_error',
      hint: expect.stringContaining('NODE_EXTRA_CA_CERTS'),
    });
    expect(await doctor({ WP_API_URL: url })).toMatchObject({ check: 'TLS' });
    expect(await doctor({ WP_API_URL: url, NODE_EXTRA_CA_CERTS: cert })).toMatchObject({
      code: 'not_wordpress',
    });
  });
});

async function closedPort() {
  const server = createServer().listen(0, '127.0.0.1');
  await once(server, 'listening');
  const { port } = server.address();
  await once(server.close(), 'close');
  return `http://127.0.0.1:${port}`;
}

describe('a request that takes too long', () => {
  async function stalling() {
    const state = { arrived: 0, dropped: 0 };
    const { url } = await proxyTo(
      site.url,
      onRuns(({ response }) => {
        state.arrived++;
        response.on('close', () => state.dropped++);
      }),
    );
    return { url, state };
  }

  it('is dropped at the timeout', async () => {
    const { url, state } = await stalling();
    const agent = await agentFor({ site, url, settings: { timeout: 3 } });
    expect((await agent.run('lab/count')).error).toMatchObject({ code: 'timeout', may_have_happened: true });
    await expect.poll(() => state).toEqual({ arrived: 1, dropped: 1 });
  });

  it('is dropped when the client cancels', async () => {
    const { url, state } = await stalling();
    const agent = await agentFor({ site, url });
    const stop = new AbortController();
    const call = agent.call('run_read_ability', { name: 'lab/list-result' }, { signal: stop.signal });
    await expect.poll(() => state.arrived).toBe(1);
    stop.abort();
    await expect(call).rejects.toThrow();
    await expect.poll(() => state).toEqual({ arrived: 1, dropped: 1 });
  });
});
