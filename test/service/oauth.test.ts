import { auth, Client, StreamableHTTPClientTransport, UnauthorizedError } from '@modelcontextprotocol/client';
import express from 'express';
import type { Browser, BrowserContext, Page } from 'playwright-core';
import { afterAll, beforeAll, describe, expect, it, onTestFinished, vi } from 'vitest';
import { createRouter } from '../../src/index.js';
import { readAnswer } from '../support/agent.js';
import { hasChromium, launchChromium } from '../support/browser.js';
import { cli, cliEnv } from '../support/cli.js';
import { type Site, startSite } from '../wordpress/site.js';
import { connectHttp, everythingIn, type Service, send, serveOnLoopback, startService } from './support.js';

describe.skipIf(!hasChromium)("OAuth, with the SDK's client and a browser", () => {
  let site: Site;
  let service: Service;
  let browser: Browser;
  let context: BrowserContext;
  let landing: Awaited<ReturnType<typeof serveOnLoopback>>;

  /** What an MCP client keeps between the steps of OAuth. */
  function application(more: object = {}) {
    const kept: Record<string, never> = {};
    const redirectUrl = `${landing.url}/callback`;
    const slot = (name: string, saver: string) => ({
      [name]: () => kept[name],
      [saver]: (value: never) => void Object.assign(kept, { [name]: value }),
    });
    return {
      kept,
      redirectUrl,
      clientMetadata: {
        client_name: 'Desk <b>Agent</b>',
        redirect_uris: [redirectUrl],
        token_endpoint_auth_method: 'none',
      },
      ...slot('clientInformation', 'saveClientInformation'),
      ...slot('tokens', 'saveTokens'),
      ...slot('codeVerifier', 'saveCodeVerifier'),
      ...slot('discoveryState', 'saveDiscoveryState'),
      ...slot('signInUrl', 'redirectToAuthorization'),
      ...more,
    };
  }

  const transportOf = (url: string, authProvider) =>
    new StreamableHTTPClientTransport(new URL(url), { authProvider });

  /** From a bare URL to the first page that a person sees. */
  async function begin(url: string, app = application()) {
    const transport = transportOf(url, app);
    await expect(new Client({ name: 'desk', version: '1' }).connect(transport)).rejects.toThrow(
      UnauthorizedError,
    );
    const page = await context.newPage();
    onTestFinished(() => page.close());
    await page.goto(String(app.kept.signInUrl));
    const finish = async (button = 'Allow') => {
      await page.getByRole('button', { name: button }).click();
      await page.waitForURL(`${landing.url}/**`);
      const answer = new URL(page.url()).searchParams;
      if (answer.has('code')) await transport.finishAuth(answer);
      return answer;
    };
    return { app, page, finish };
  }

  async function approveInWordPress(page: Page) {
    if (page.url().includes('wp-login.php')) {
      // The page moves the focus a moment after it loads.
      await page.locator('#user_login:focus').fill('editor');
      await page.locator('#user_pass').fill(site.users.editor.loginPassword);
      await page.locator('#wp-submit').click();
      await page.waitForURL('**/authorize-application.php?*');
    }
    await page.locator('#approve').click();
    await page.waitForURL('**/consent');
  }

  async function signIn(url = service.mcp, app = application()) {
    const { page, finish } = await begin(url, app);
    await approveInWordPress(page);
    return { app, code: (await finish()).get('code') };
  }

  const post = (path: string, form: object) =>
    fetch(service.url + path, { method: 'POST', body: new URLSearchParams({ ...form }) });
  const bearer = ({ kept }) => ({ authorization: `Bearer ${kept.tokens.access_token}` });
  const refresh = ({ kept }, token = kept.tokens.refresh_token) =>
    post('/oauth/token', {
      grant_type: 'refresh_token',
      refresh_token: token,
      client_id: kept.clientInformation.client_id,
    });
  const passwords = () =>
    site.php<number>(
      `return count(WP_Application_Passwords::get_user_application_passwords(${site.users.editor.id}));`,
    );

  beforeAll(async () => {
    [site, browser] = await Promise.all([startSite(), launchChromium()]);
    context = await browser.newContext();
    service = await startService({ site: site.url, auth: 'oauth', refresh: 2 });
    landing = await serveOnLoopback((_request, response) => void response.end('Back in the application.'));
  });
  afterAll(async () => {
    await Promise.all([browser.close(), service.stop(), landing.stop()]);
    await site.stop();
  });

  it('makes one grant, without delete, for a double click on Allow', async () => {
    const before = await passwords();
    const { app, page } = await begin(service.mcp);
    await approveInWordPress(page);
    expect(await page.locator('[name=allow]:checked').inputValue()).toBe('write');
    const form = await page.locator('form').evaluate((element) => Object.fromEntries(new FormData(element)));
    const action = await page.locator('form').evaluate((element) => element.action);
    const answers = await Promise.all(
      [1, 2].map(() => context.request.post(action, { form: { ...form, answer: 'allow' }, maxRedirects: 0 })),
    );
    expect(answers.map((answer) => answer.status())).toEqual([303, 303]);
    await page.goto(answers[1].headers().location);
    await transportOf(service.mcp, app).finishAuth(new URL(page.url()).searchParams);
    expect(app.kept.tokens.scope).not.toMatch(/destructive/);
    const { json } = await cli(['keys', 'list', '--json'], cliEnv(service.stateDir));
    expect(JSON.stringify(json()).match(/"oauth"/g)).toHaveLength(1);
    expect(
      json()
        .keys.find(({ kind }) => kind === 'oauth')
        .scopes.join(' '),
    ).toBe(app.kept.tokens.scope);
    expect(await passwords()).toBe(before + 1);
  });

  it('revokes the second password of someone who goes back and approves again, and keeps it out of the address', async () => {
    const before = await passwords();
    const { page, finish } = await begin(service.mcp);
    const returned = page.waitForRequest('**/return?*');
    await approveInWordPress(page);
    const consent = page.url();
    await page.goBack();
    await page.locator('#approve').click();
    await page.waitForURL('**/unused');
    expect(await page.locator('main').innerText()).toContain('revoke');
    // The first password is in use, so asking for its address again must not revoke it.
    await page.goto((await returned).url());
    expect(await passwords()).toBe(before + 1);
    await page.goto(consent);
    await finish('Deny');
    expect(await passwords()).toBe(before);
  });

  it('deletes the application passwords of an abandoned sign-in and of an expired grant', async () => {
    const before = await passwords();
    vi.useFakeTimers({ toFake: ['setInterval'] });
    onTestFinished(() => void vi.useRealTimers());
    const own = await startService({ site: site.url, auth: 'oauth' });
    onTestFinished(own.stop);
    await approveInWordPress((await begin(own.mcp)).page);
    await signIn(own.mcp);
    expect(await passwords()).toBe(before + 2);

    const now = Date.now;
    onTestFinished(() => void vi.restoreAllMocks());
    for (const [hours, left] of [
      [1, 1],
      [100 * 24, 0],
    ]) {
      vi.spyOn(Date, 'now').mockImplementation(() => now() + hours * 3_600_000);
      vi.advanceTimersByTime(60_000);
      await expect.poll(passwords, { timeout: 20_000 }).toBe(before + left);
    }
  });

  it('goes from a bare URL to a tool call as an editor, refreshes, and is refused after revocation', async () => {
    const before = await passwords();
    const { app, page, finish } = await begin(service.mcp);
    await approveInWordPress(page);
    expect(await page.locator('h1').innerText()).toContain('Desk <b>Agent</b>');
    await finish();

    const client = new Client({ name: 'desk', version: '1' });
    await client.connect(transportOf(service.mcp, app));
    onTestFinished(() => client.close());
    const draft = {
      name: 'run_write_ability',
      arguments: { name: 'wp/create-content', input: { title: 'By OAuth' } },
    };
    const { result } = readAnswer(await client.callTool(draft));
    expect((await site.rest('admin', `/wp/v2/posts/${result.id}`)).body.author).toBe(site.users.editor.id);

    const first = app.kept.tokens;
    expect(await auth(app, { serverUrl: service.mcp })).toBe('AUTHORIZED');
    const { access_token, refresh_token } = app.kept.tokens;
    expect(refresh_token).not.toBe(first.refresh_token);
    expect(readAnswer(await client.callTool(draft)).isError).toBe(false);
    for (const secret of [access_token, refresh_token, 'password'])
      expect(everythingIn(service.stateDir) + JSON.stringify(service.logs)).not.toContain(secret);

    expect(
      (await post('/oauth/revoke', { token: access_token, client_id: app.kept.clientInformation.client_id }))
        .status,
    ).toBe(200);
    expect((await send(service.mcp, bearer(app))).status).toBe(401);
    expect((await refresh(app)).status).toBe(400);
    await expect(client.callTool(draft)).rejects.toThrow();
    expect(await passwords()).toBe(before);
  });

  it('hides what the person did not allow', async () => {
    const { app, page, finish } = await begin(service.mcp);
    await approveInWordPress(page);
    await page.getByLabel('Read only').check();
    await finish();
    expect(app.kept.tokens.scope).toBe('abilities:read');
    const agent = await connectHttp(service.mcp, bearer(app));
    onTestFinished(agent.close);
    expect(await agent.tools()).not.toContain('run_write_ability');
    expect((await agent.call('run_read_ability', { name: 'lab/count' })).error.code).toBe('ability_hidden');
  });

  it('keeps a token for a profile within it at any address, and lets an operator revoke it', async () => {
    const { app } = await signIn(
      `${service.mcp}/content-editor`,
      application({ clientMetadata: { client_name: 'Writer', redirect_uris: [`${landing.url}/callback`] } }),
    );
    const agent = await connectHttp(service.mcp, bearer(app));
    onTestFinished(agent.close);
    expect((await agent.call('run_read_ability', { name: 'lab/get-runs' })).error.code).toBe(
      'ability_hidden',
    );
    expect(await cli(['keys', 'revoke', 'Writer'], cliEnv(service.stateDir))).toMatchObject({
      code: 0,
      stderr: '',
    });
    expect((await send(service.mcp, bearer(app))).status).toBe(401);
  });

  it('ends a grant whose refresh token or code is used twice', async () => {
    const { app } = await signIn();
    expect([(await refresh(app)).status, (await refresh(app)).status]).toEqual([200, 400]);
    expect((await send(service.mcp, bearer(app))).status).toBe(401);

    const second = await signIn();
    const { clientInformation, codeVerifier } = second.app.kept;
    const form = {
      code: second.code,
      code_verifier: codeVerifier,
      client_id: clientInformation.client_id,
      redirect_uri: app.redirectUrl,
    };
    expect((await post('/oauth/token', { grant_type: 'authorization_code', ...form })).status).toBe(400);
    expect((await send(service.mcp, bearer(second.app))).status).toBe(401);
  });

  it('refuses the token and its refresh once the user revokes the password in WordPress', async () => {
    const { app } = await signIn();
    const { id } = site.users.editor;
    await site.php(`$all = WP_Application_Passwords::get_user_application_passwords(${id});
      WP_Application_Passwords::delete_application_password(${id}, end($all)['uuid']);`);
    await expect
      .poll(async () => (await send(service.mcp, bearer(app))).status, { timeout: 20_000 })
      .toBe(401);
    expect((await refresh(app)).status).toBe(400);
  });

  it('leaves no password behind when the person says no, here or in WordPress', async () => {
    const before = await passwords();
    const here = await begin(service.mcp);
    await approveInWordPress(here.page);
    const elsewhere = await fetch(here.page.url());
    expect([elsewhere.status, await elsewhere.text()]).toEqual([
      400,
      expect.stringContaining('another browser'),
    ]);
    expect((await here.finish('Deny')).get('error')).toBe('access_denied');
    expect((await (await begin(service.mcp)).finish('No, I do not approve')).get('error')).toBe(
      'access_denied',
    );
    expect(await passwords()).toBe(before);
  });

  it('takes a client metadata document in place of registration', async () => {
    const clientMetadataUrl = 'https://client.example/metadata.json';
    const app = application({ clientMetadataUrl });
    const realFetch = fetch;
    // A document must be on public HTTPS, so this one answer is supplied.
    const spy = vi
      .spyOn(globalThis, 'fetch')
      .mockImplementation(async (url, init) =>
        String(url) === clientMetadataUrl
          ? Response.json({ client_id: clientMetadataUrl, ...app.clientMetadata })
          : realFetch(url, init),
      );
    onTestFinished(() => spy.mockRestore());
    await signIn(service.mcp, app);
    expect(app.kept.clientInformation.client_id).toBe(clientMetadataUrl);
    expect((await send(service.mcp, bearer(app))).status).toBe(200);
  });

  it('refuses a request without PKCE, for another resource, or to another address', async () => {
    const url = new URL((await begin(service.mcp)).app.kept.signInUrl);
    const changed = async (name: string, value: string) => {
      const query = new URLSearchParams({ ...Object.fromEntries(url.searchParams), [name]: value });
      const response = await fetch(`${service.url}/oauth/authorize?${query}`, { redirect: 'manual' });
      return response.headers.get('location') ?? response.status;
    };
    expect(await changed('code_challenge', '')).toContain('error=invalid_request');
    expect(await changed('resource', 'https://other.example/mcp')).toContain('error=invalid_target');
    expect(await changed('redirect_uri', 'https://other.example/')).toBe(400);
    expect(await changed('scope', 'openid profile')).toContain('/oauth/sign-in/');
  });

  it.each([
    'cursor://anysphere.cursor-mcp/oauth/callback',
    'http://localhost:6274/callback',
    'https://app.example/callback',
  ])('registers a client that returns to %s', async (uri) => {
    const body = { redirect_uris: [uri], token_endpoint_auth_method: 'none', scope: 'mcp:tools' };
    expect(await send(`${service.url}/oauth/register`, {}, body)).toMatchObject({ status: 201 });
  });

  it('registers no client that returns in the clear to another machine', async () => {
    const body = { redirect_uris: ['http://app.example/callback'], token_endpoint_auth_method: 'none' };
    expect((await send(`${service.url}/oauth/register`, {}, body)).status).toBe(400);
  });

  it('asks which of several sites, and works when mounted under a path', async () => {
    const sites = { shop: { url: site.url }, private: { url: `${site.url}/private` } };
    const { adapter, stop } = await startService({ sites, auth: 'oauth' });
    const app = express();
    const host = await serveOnLoopback(app);
    const router = await createRouter(adapter, { url: `${host.url}/agents`, log: () => {} });
    app.use('/agents', router);
    onTestFinished(async () => void (await router.close().then(host.stop).then(stop)));

    const flow = await begin(`${host.url}/agents/mcp`);
    expect(await flow.page.content()).not.toContain('private');
    await flow.page.getByLabel('Its address or name').fill('Shop');
    await flow.page.getByRole('button').click();
    await flow.page.waitForURL(`${site.url}/**`);
    await approveInWordPress(flow.page);
    await flow.finish();
    expect((await send(`${host.url}/agents/mcp`, bearer(flow.app))).status).toBe(200);
    expect((await send(`${host.url}/agents/mcp?site=private`, bearer(flow.app))).status).toBe(404);
  });
});
