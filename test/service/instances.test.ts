import { setTimeout as sleep } from 'node:timers/promises';
import { afterAll, beforeAll, describe, expect, it, onTestFinished } from 'vitest';
import { within } from '../../src/util/waiting.js';
import { hasRedis, type Redis, startRedis } from '../store/redis.js';
import { envFor, tempDir } from '../support/agent.js';
import { cli, cliEnv } from '../support/cli.js';
import { type Site, startSite } from '../wordpress/site.js';
import {
  basic,
  type ClientOptions,
  connectHttp,
  ERAS,
  SECRET,
  send,
  spawnService,
  startProxy,
} from './support.js';

const MAX_WRITES = 30;

describe.skipIf(!hasRedis)('two instances behind a round-robin proxy', () => {
  let site: Site;
  let redis: Redis;
  let instances: Awaited<ReturnType<typeof spawnService>>[];
  let proxy: Awaited<ReturnType<typeof startProxy>>;

  /** Each process has a state folder of its own, so that only Redis joins them. */
  const env = () => cliEnv(tempDir(), { WP_ABILITIES_STORE: redis.url, WP_ABILITIES_SECRET: SECRET });

  async function connect(url: string, user = 'editor', options: ClientOptions = {}) {
    const agent = await connectHttp(url, { authorization: basic(site.users[user]), ...options });
    onTestFinished(agent.close);
    return agent;
  }

  const destroy = ({ call }, _confirm?: string) =>
    call('run_destructive_ability', { name: 'lab/destructive-count', _confirm });

  beforeAll(async () => {
    [site, redis] = await Promise.all([startSite(), startRedis()]);
    const flags = ['--site', site.url, '--max-writes', String(MAX_WRITES), '--budget-window', '2592000'];
    instances = await Promise.all([spawnService(flags, env()), spawnService(flags, env())]);
    proxy = await startProxy(instances.map(({ mcp }) => mcp));
  });
  afterAll(async () => {
    await Promise.all([proxy.stop(), ...instances.map(({ stop }) => stop('SIGKILL'))]);
    await Promise.all([site.stop(), redis.stop()]);
  });

  it.each(ERAS)('let a person confirm in revision %s, whichever instance gets the answer', async (era) => {
    const agent = await connect(`${proxy.url}/mcp`, 'editor', { era, person: () => 'accept' });
    for (const _turn of [1, 2]) {
      expect((await destroy(agent)).isError).toBe(false);
      // An odd number of requests, so that the other instance asks next.
      await agent.tools();
    }
  });

  it('share keys, cursors, approvals and health', async () => {
    const key = (
      await cli(['keys', 'create', 'shared', '--require-human'], { ...env(), ...envFor(site) })
    ).stdout.trim();
    const [one, other] = await Promise.all(
      instances.map(({ mcp }) => connect(mcp, 'admin', { authorization: `Bearer ${key}` })),
    );
    const { next_cursor: cursor } = await one.call('run_read_ability', { name: 'lab/huge-result' });
    expect((await other.call('run_read_ability', { cursor })).isError).toBe(false);

    expect((await cli(['approve', (await destroy(one)).error.approval, '--yes'], env())).code).toBe(0);
    expect((await destroy(other)).isError).toBe(false);

    for (const _failure of [1, 2, 3]) await one.call('run_read_ability', { name: 'lab/fatal' });
    // An instance reads the others' records once a second.
    await sleep(1100);
    expect((await other.call('run_read_ability', { name: 'lab/fatal' })).error.code).toBe(
      'ability_quarantined',
    );
  });

  it('refuse writes with the reason while Redis is down, go on reading, and recover', async () => {
    const [{ mcp }] = instances;
    const agent = await connect(mcp, 'subscriber', { era: '2025-11-25' });
    const write = () => agent.call('run_write_ability', { name: 'lab/count' });
    await redis.kill();
    site.clearRequests();
    expect((await write()).error.code).toBe('store_unavailable');
    expect((await agent.call('run_read_ability', { name: 'lab/get-runs' })).isError).toBe(false);
    expect(site.requests().filter(({ route }) => route.includes('lab/count'))).toEqual([]);
    expect(
      (await send(mcp, { authorization: `Bearer wpa_${'0'.repeat(12)}_${'a'.repeat(43)}` })).status,
    ).toBe(503);
    expect((await fetch(mcp.replace('mcp', 'readyz'))).status).toBe(503);
    await redis.start();
    await expect.poll(async () => (await write()).isError, { timeout: 20_000 }).toBe(false);
  });

  it('keep confirmations single-use, budgets whole and the audit complete when one is killed mid-run', async () => {
    const [doomed, survivor] = instances;
    const agents = await Promise.all(ERAS.map((era) => connect(`${proxy.url}/mcp`, 'author', { era })));
    const { confirm } = (await destroy(await connect(doomed.mcp, 'author'))).error;
    const sent = () =>
      site.requests().filter(({ user, route }) => user === 'author' && /count\/run$/.test(route));
    // An older client waits long for an answer whose stream has broken.
    const write = ({ call }) =>
      within(
        5000,
        call('run_write_ability', { name: 'lab/slow-count', input: { ms: 200 } }).catch(() => undefined),
      );

    const early = Promise.all(agents.flatMap((agent) => Array.from({ length: 10 }, () => write(agent))));
    await expect.poll(() => sent().length, { timeout: 20_000, interval: 10 }).toBeGreaterThan(2);
    await doomed.stop('SIGKILL');
    expect(await early).toContain(undefined);

    const direct = await connect(survivor.mcp, 'author');
    const twice = await Promise.all([destroy(direct, confirm), destroy(direct, confirm)]);
    expect(twice.map(({ error }) => error?.code).sort()).toEqual(['confirmation_required', undefined]);

    const late = await Promise.all(
      agents.flatMap(({ call }) =>
        Array.from({ length: 15 }, () => call('run_write_ability', { name: 'lab/count' })),
      ),
    );
    expect(new Set(late.map(({ error }) => error?.code))).toEqual(new Set([undefined, 'budget_exceeded']));
    expect(sent().length).toBeLessThanOrEqual(MAX_WRITES);

    const { stdout } = await cli(['audit', '--json', '--user', 'author'], env());
    const admitted = stdout
      .trim()
      .split('\n')
      .map((line) => JSON.parse(line))
      .filter(({ decision }) => !['refused', 'waiting'].includes(decision));
    expect(admitted.length).toBeLessThanOrEqual(MAX_WRITES);
    expect(admitted.map(({ outcome }) => outcome)).toContain('unknown');
    for (const name of ['lab/count', 'lab/slow-count', 'lab/destructive-count']) {
      const recorded = admitted.filter(({ ability }) => ability === name);
      const reached = sent().filter(({ route }) => route.includes(name));
      expect(recorded.length).toBeGreaterThanOrEqual(reached.length);
      expect(recorded.filter(({ outcome }) => outcome === 'ok').length).toBeLessThanOrEqual(reached.length);
    }
  });
});
