import { once } from 'node:events';
import { describe, expect, it, onTestFinished } from 'vitest';
import { BOTH_WAYS, connectWriter, useWorkshop } from '../abilities/support.js';
import { envFor } from '../support/agent.js';
import { auditRecords, cli, cliEnv, startCli } from '../support/cli.js';
import { scratchDir } from '../support/lifetime.js';
import { answerWith, proxyTo } from '../support/proxy.js';
import { tokens } from '../support/tokens.js';
import { runBy, WAYS } from '../support/ways.js';

const retitle = (ids: number[], title = 'New') => ids.map((id) => ({ id, title: `${title} ${id}` }));
const isBatch = ({ target }) => target.includes('batch/v1');

describe.each(BOTH_WAYS)('%s', (_, companion) => {
  const { site, agents, seedMany } = useWorkshop({ companion, fixture: true });
  const posts = (count: number) => seedMany(Array(count).fill({}));
  const retitled = (ids: number[]) =>
    site.php<number>(`return count( preg_grep( '/^New/', array_map( 'get_the_title', [ ${ids} ] ) ) );`);
  const connect = async (options: object) => {
    const agent = await connectWriter({ site, ...options });
    onTestFinished(agent.close);
    return agent;
  };

  it('retitles 100 posts in one call, with few requests, progress and a short result, and takes that back', async () => {
    const ids = await posts(100);
    const progress: number[] = [];
    site.clearRequests();
    const request = { name: 'wp/update-content', inputs: retitle(ids) };
    const { result, change, text } = await agents.admin.call('run_write_ability', request, {
      onprogress: (each) => progress.push(each.progress),
      timeout: 100_000,
    });
    expect(site.requests().length).toBeLessThanOrEqual(12);
    expect([result, progress]).toEqual([{ total: 100, done: 100 }, [25, 50, 75, 100]]);
    expect(tokens(text)).toBeLessThan(300);
    expect(await retitled(ids)).toBe(100);
    if (!companion) return;
    expect((await agents.admin.undo(change)).result).toEqual({ undone: 100 });
    expect(await retitled(ids)).toBe(0);
  });

  it('writes one by one where the host blocks batches, and applies two items for one post in turn', async () => {
    const { url } = await proxyTo(site.url, (exchange) =>
      isBatch(exchange) ? answerWith(403, 'Blocked')(exchange) : exchange.pass(),
    );
    const { change, undo } = await connect({ url });
    const ids = await seedMany([{ post_content: 'a b' }, {}, {}]);
    const edits = ['aA', 'bB'].map(([find, replace]) => ({ id: ids[0], edits: [{ find, replace }] }));
    const done = await change('update-content', undefined, { inputs: [...retitle(ids), ...edits] });
    const stored = () => site.php(`return get_post( ${ids[0]} )->post_content;`);
    expect([done.result.done, await retitled(ids), await stored()]).toEqual([5, 3, 'A B']);
    await undo(done.change);
    expect([await retitled(ids), await stored()]).toEqual([0, 'a b']);
  });

  if (companion) return;

  it('sends nothing if any input is refused, or if there are too many', async () => {
    const ids = await posts(2);
    const { refused } = agents.admin;
    for (const bad of [
      { id: 1, status: 'gone' },
      { id: 999_999, title: 'T' },
    ])
      expect(
        (await refused('update-content', undefined, { inputs: [...retitle(ids), bad] })).message,
      ).toMatch(/^inputs\[2\]/);
    expect(
      (await refused('update-content', undefined, { inputs: retitle(Array(501).fill(ids[0])) })).message,
    ).toContain('500');
    expect(await retitled(ids)).toBe(0);
  });

  it('asks once for all items, counts each against the budget, and audits each with its target', async () => {
    const stateDir = scratchDir();
    const questions: string[] = [];
    const agent = await connect({
      settings: { stateDir, maxWrites: 5 },
      person: (message) => questions.push(message) && 'accept',
    });
    const { ids } = await agent.must('create-content', undefined, {
      inputs: [{ title: 'Rye' }, { title: 'Spelt' }],
    });
    const inputs = ids.map((id) => ({ id }));
    await agent.must('delete-content', undefined, { inputs });
    expect(questions).toEqual([expect.stringMatching(/"Rye".*"Spelt"/s)]);
    expect((await agent.refused('update-content', undefined, { inputs: retitle(ids) })).code).toBe(
      'budget_exceeded',
    );
    const records = await auditRecords(stateDir, '--changes', '--since', 'today', '--ability', 'content');
    expect(records.map(({ targets }) => targets[0].id).sort()).toEqual([...ids, ...ids].sort());
  });

  it("goes on past an item that a plugin's ability refuses, and says that it cannot be undone", async () => {
    const { run, must, refused } = agents.admin;
    const { result, change } = await run('services/update-service', undefined, {
      inputs: [1, 99, 2].map((id) => ({ id, price: 7 })),
    });
    expect(result).toMatchObject({ done: 2, failed: [{ index: 1, id: 99, code: 'service_not_found' }] });
    expect((await must('list-changes')).items[0]).toMatchObject({
      change,
      undoable: false,
      steps: { done: 2, failed: 1 },
    });
    expect((await refused('undo-change', { change })).message).toContain('cannot be undone');
  });

  it('stops when the site fails or the caller cancels, and says what was done', async () => {
    const host = await proxyTo(site.url);
    const agent = await connect({ url: host.url });
    const inputs = (word: string) =>
      Array.from({ length: 60 }, (_, at) => ({ taxonomy: 'post_tag', name: `${word} ${at}` }));
    let batches = 0;
    host.handle = (exchange) =>
      isBatch(exchange) && ++batches === 2 ? answerWith(502, 'Down')(exchange) : exchange.pass();
    const tally = await agent.must('create-term', undefined, { inputs: inputs('One') });
    expect([tally.done, tally.unknown.length, tally.not_sent.indexes]).toEqual([25, 25, '50-59']);

    const other = await connect({ url: host.url });
    const cancel = new AbortController();
    host.handle = (exchange) => {
      if (isBatch(exchange)) cancel.abort();
      return exchange.pass();
    };
    await expect(
      other.call(
        'run_write_ability',
        { name: 'wp/create-term', inputs: inputs('Two') },
        { signal: cancel.signal },
      ),
    ).rejects.toThrow();
    await expect
      .poll(async () => (await other.must('list-changes')).items[0]?.steps, { timeout: 30_000 })
      .toEqual({ done: 25, not_sent: 35 });
  });

  it('leaves a true list of changes after kill -9, and what was done can be undone', async () => {
    const ids = await seedMany(Array(60).fill({ post_type: 'ware' }));
    let batches = 0;
    const { url } = await proxyTo(site.url, async (exchange) => {
      if (!isBatch(exchange) || ++batches !== 2) return exchange.pass();
      await exchange.forward();
      command.kill('SIGKILL');
    });
    const env = cliEnv(scratchDir(), envFor(site, 'admin', url));
    const command = startCli(['run', 'wp/update-content', JSON.stringify(retitle(ids)), '--inputs'], env);
    await once(command, 'close');
    const [{ id, counts }] = (await cli(['changes', '--json'], env)).json().changes;
    expect([counts, await retitled(ids)]).toEqual([{ done: 25, unknown: 25, 'not sent': 10 }, 50]);
    expect((await cli(['changes', id], env)).stdout).toContain(`+New ${ids[0]}`);
    expect((await cli(['undo', id], env)).stdout).toContain('Put back 50 items');
    expect(await retitled(ids)).toBe(0);
  });

  it.each(Object.entries(WAYS))('has dry runs, batches and undo by %s', async (_name, way) => {
    const agent = await connect({ settings: way.settings });
    const ids = await posts(2);
    const wish = { name: 'wp/update-content', effect: 'write', inputs: retitle(ids) } as const;
    const dry = await runBy(way, agent, { ...wish, dry_run: true });
    expect(dry.result.items[1]).toMatchObject({
      id: ids[1],
      changes: { title: { from: 'A post', to: `New ${ids[1]}` } },
    });
    expect([dry.change, await retitled(ids)]).toEqual([undefined, 0]);
    const { change } = await runBy(way, agent, wish);
    expect(await retitled(ids)).toBe(2);
    await runBy(way, agent, { name: 'wp/undo-change', effect: 'write', input: { change } });
    expect(await retitled(ids)).toBe(0);
  });

  it("sends nothing for a dry run of a plugin's destructive ability, and asks nobody", async () => {
    site.clearRequests();
    const { result } = await agents.admin.call('run_destructive_ability', {
      name: 'services/delete-service',
      input: { id: '1' },
      dry_run: 'true',
    });
    expect(result).toMatchObject({ would_send: { id: 1 }, needs_confirmation: true });
    expect(site.requests().filter(({ method }) => method !== 'GET')).toEqual([]);
  });
});
