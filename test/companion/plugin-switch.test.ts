import { beforeEach, expect, it } from 'vitest';
import { agentFor, useSite } from '../support/lifetime.js';
import { answerWith, proxyTo } from '../support/proxy.js';
import { here, setToggles } from './support.js';

const site = useSite({
  companion: true,
  fixture: false,
  plugins: [here('../routes/bookshop')],
  mustUse: [here('book-club.php')],
});
const settings = { routes: ['bookshop/v2', 'book-club/v1'] };
beforeEach(() => setToggles(site, {}));

it("stops a plugin's routes at once, and leaves those that another plugin added to its namespace", async () => {
  const agent = await agentFor({ site, settings });
  expect((await agent.run('bookshop-v2/create-book', { title: 'Early' })).isError).toBe(false);
  await setToggles(site, { plugins: ['bookshop'] });
  const { error } = await agent.run('bookshop-v2/create-book', { title: 'Late' });
  expect(error.message).toContain("switched its plugin's abilities off");
  expect((await site.rest('admin', '/bookshop/v2/books')).text).not.toContain('Late');
  expect((await agent.run('bookshop-v2/list-books')).error.code).toBe('ability_hidden');
  expect((await agent.run('bookshop-v2/list-clubs')).isError).toBe(false);
});

it('stops the routes of a namespace that is registered only when it is asked for', async () => {
  await setToggles(site, { plugins: ['bookshop'] });
  expect((await (await agentFor({ site, settings })).run('book-club-v1/list-members')).isError).toBe(false);
  await setToggles(site, { plugins: ['mu-plugin:book-club'] });
  const agent = await agentFor({ site, settings });
  expect((await agent.run('book-club-v1/list-members')).error.message).toContain("its plugin's abilities");
  expect((await agent.run('bookshop-v2/list-books')).isError).toBe(false);
});

it('hides every route while a plugin is off, if the companion is too old to say whose they are', async () => {
  await setToggles(site, { plugins: ['hello'] });
  const proxy = await proxyTo(site.url, async (exchange) => {
    if (!exchange.target.includes('/catalog')) return exchange.pass();
    const { routes_off: _, ...older } = JSON.parse(String((await exchange.forward()).body));
    return answerWith(200, older)(exchange);
  });
  const agent = await agentFor({ site, url: proxy.url, settings });
  expect((await agent.run('bookshop-v2/list-books')).error.message).toContain('newest companion');
});
