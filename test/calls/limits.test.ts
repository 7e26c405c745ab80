import { afterEach, describe, expect, it, vi } from 'vitest';
import { agentFor, runsOn, scratchDir, useSite } from '../support/lifetime.js';
import { answerWith, onRuns, proxyTo } from '../support/proxy.js';

const site = useSite();
const later = (ms: number) => vi.setSystemTime(Date.now() + ms);
afterEach(() => {
  vi.useRealTimers();
  site.clearRequests();
});

async function outcomes(agent, ...names) {
  const codes = [];
  for (const name of names) codes.push((await agent.run(name)).error?.code ?? 'ok');
  return codes;
}

describe('budgets', () => {
  const LONG = { budgetWindow: 86_400 };

  it('count writes and destructive calls apart from reads, and start again with the window', async () => {
    const agent = await agentFor({ site, settings: { maxWrites: 2, maxDestructive: 1, ...LONG } });
    const destroy = 'lab/destructive-count';
    expect(await outcomes(agent, destroy, destroy, 'lab/count', 'lab/count', 'lab/get-runs')).toEqual([
      'ok',
      'budget_exceeded',
      'ok',
      'budget_exceeded',
      'ok',
    ]);
    later((await agent.run('lab/count')).error.retry_after * 1000);
    expect(await outcomes(agent, 'lab/count')).toEqual(['ok']);
  });

  it('weigh a call by its cost', async () => {
    const agent = await agentFor({
      site,
      settings: { maxCalls: 5, abilities: { 'lab/get-runs': { cost: 4 } }, ...LONG },
    });
    expect(await outcomes(agent, 'lab/get-runs', 'lab/get-runs', 'lab/list-result')).toEqual([
      'ok',
      'budget_exceeded',
      'ok',
    ]);
  });

  it("hold across a caller's parallel servers, and leave other callers alone", async () => {
    const settings = { maxWrites: 3, stateDir: scratchDir(), ...LONG };
    const agents = [await agentFor({ site, settings }), await agentFor({ site, settings })];
    await Promise.all(Array.from({ length: 10 }, (_, at) => agents[at % 2].run('lab/count')));
    expect(runsOn(site)).toHaveLength(3);
    expect(await outcomes(await agentFor({ site, settings, user: 'editor' }), 'lab/count')).toEqual(['ok']);
  });

  it('cap the requests in flight', async () => {
    let [open, most] = [0, 0];
    const count = async ({ forward, response }) => {
      most = Math.max(most, ++open);
      const { status, headers, body } = await forward();
      open--;
      response.writeHead(status, headers).end(body);
    };
    const { url } = await proxyTo(site.url, onRuns(count));
    const agent = await agentFor({ site, url, settings: { concurrency: 2 } });
    await Promise.all(Array.from({ length: 8 }, () => agent.run('lab/sleep', { ms: 50 })));
    expect(most).toBe(2);
  });
});

describe('retries', () => {
  async function failingOnce(fault) {
    let tries = 0;
    const { url } = await proxyTo(
      site.url,
      onRuns((exchange) => (tries++ === 0 ? fault(exchange) : exchange.pass())),
    );
    return { url, tries: () => tries };
  }

  it.each([
    ['lab/get-runs', {}, 2],
    ['lab/count', {}, 1],
    ['lab/count', { abilities: { 'lab/count': { effect: 'read' } } }, 1],
  ])('%s with %j is sent %i times', async (name, settings, expected) => {
    const { url, tries } = await failingOnce(answerWith(503, 'Busy'));
    const { isError } = await (await agentFor({ site, url, settings })).run(name);
    expect([tries(), isError]).toEqual([expected, expected === 1]);
  });

  it('send nothing while Retry-After holds', async () => {
    const { url, tries } = await failingOnce(answerWith(429, 'Slow down', { 'retry-after': '120' }));
    const agent = await agentFor({ site, url });
    expect((await agent.run('lab/get-runs')).error).toMatchObject({ code: 'rate_limited', retry_after: 120 });
    expect([await outcomes(agent, 'lab/count'), tries()]).toEqual([['rate_limited'], 1]);
    later(121_000);
    expect(await outcomes(agent, 'lab/count')).toEqual(['ok']);
  });

  it('report a write that ended in a 500 as one that may have happened', async () => {
    const { error } = await (await agentFor({ site })).run('lab/invalid-output');
    expect(error).toMatchObject({ may_have_happened: true, hint: expect.stringContaining('Check') });
  });
});

describe('health', () => {
  it.each(['lab/fatal', 'lab/exception'])('quarantines %s after three failures', async (name) => {
    const codes = await outcomes(await agentFor({ site }), ...Array(5).fill(name));
    expect(codes.slice(3)).toEqual(['ability_quarantined', 'ability_quarantined']);
    expect(runsOn(site)).toHaveLength(3);
  });

  it('does not count an ordinary WP_Error', async () => {
    const refusal = { code: 'no_film', message: 'Out of film.', data: null };
    const { url } = await proxyTo(site.url, onRuns(answerWith(500, refusal)));
    const agent = await agentFor({ site, url });
    expect(await outcomes(agent, ...Array(6).fill('lab/get-runs'))).toEqual(Array(6).fill('no_film'));
  });

  it('probes with a real call after the rest, and releases', async () => {
    const crash = {
      code: 'internal_server_error',
      message: 'There has been a critical error.',
      data: { status: 500 },
    };
    const proxy = await proxyTo(site.url, onRuns(answerWith(500, crash)));
    const agent = await agentFor({ site, url: proxy.url });
    await outcomes(agent, ...Array(3).fill('lab/get-runs'));
    proxy.handle = (exchange) => exchange.pass();
    expect(await outcomes(agent, 'lab/get-runs')).toEqual(['ability_quarantined']);
    later(31_000);
    expect(await outcomes(agent, 'lab/get-runs', 'lab/get-runs')).toEqual(['ok', 'ok']);
  });

  it('makes a failing site read-only until a read succeeds', async () => {
    const agent = await agentFor({ site });
    await outcomes(agent, 'lab/fatal', 'lab/exception', 'lab/fatal', 'lab/exception', 'lab/fatal');
    expect(await outcomes(agent, 'lab/count', 'lab/get-runs', 'lab/count')).toEqual([
      'site_degraded',
      'ok',
      'ok',
    ]);
  });

  it('runs the backup of a read and says so, and only suggests the backup of a write', async () => {
    const abilities = {
      'lab/fatal': { backup: 'lab/list-result' },
      'lab/exception': { effect: 'write', backup: 'lab/count' },
    };
    const agent = await agentFor({ site, settings: { abilities } });
    const { result, warnings } = await agent.run('lab/fatal');
    expect([result.length, warnings[0]]).toEqual([2, expect.stringContaining('backup lab/list-result')]);
    expect((await agent.run('lab/exception')).error.hint).toContain('lab/count');
    expect(runsOn(site)).not.toContain('lab/count');
  });
});
