import { expect, it } from 'vitest';
import { agentFor, useSite } from '../support/lifetime.js';
import { answerWith, proxyTo } from '../support/proxy.js';

const site = useSite({ fixture: false });

const REFUSALS = {
  'a firewall': answerWith(403, '<h1>Forbidden</h1>'),
  'a web server': answerWith(404, '<h1>Not found</h1>'),
  'a security plugin': answerWith(401, { code: 'rest_cannot_access', message: 'No.', data: { status: 401 } }),
};

async function agentWithout(route: RegExp, refuse) {
  const proxy = await proxyTo(site.url, (exchange) =>
    route.test(exchange.target) ? refuse(exchange) : exchange.pass(),
  );
  return agentFor({ site, url: proxy.url });
}

it.each(Object.entries(REFUSALS))(
  'names the REST index and the fix when %s blocks only that',
  async (_, refuse) => {
    const agent = await agentWithout(/rest_route=\/(&|$)|wp-json\/(\?|$)/, refuse);
    const { error } = await agent.call('search_abilities', { query: 'list posts' });
    expect(error).toMatchObject({ code: 'route_blocked', hint: expect.stringContaining('Allow /wp-json/') });
  },
);

it.each(['/wp/v2/types', '/wp/v2/taxonomies'])('names %s and the fix when it is blocked', async (route) => {
  const agent = await agentWithout(new RegExp(route), REFUSALS['a firewall']);
  const advice = new RegExp(`need ${route}.*allow it`);
  expect((await agent.run('wp/list-content')).error.message).toMatch(advice);
  expect((await agent.call('search_abilities', { query: 'write a post' })).note).toMatch(advice);
  expect((await agent.run('wp/list-users')).isError).toBe(false);
});
