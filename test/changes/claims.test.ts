import { fileURLToPath } from 'node:url';
import { describe, expect, it, onTestFinished } from 'vitest';
import { BOTH_WAYS, connectWriter, paragraph, useWorkshop } from '../abilities/support.js';
import { answerWith, proxyTo } from '../support/proxy.js';

const here = (path: string) => fileURLToPath(new URL(path, import.meta.url));
const mustUse = [here('../abilities/workshop.php'), here('chandlery.php')];
const retitle = (ids: number[], title = 'New') => ids.map((id) => ({ id, title: `${title} ${id}` }));
const isBatch = ({ target }) => target.includes('batch/v1');
const isWrite = ({ request }) => request.method === 'POST';
const afterLanding = (fault) => async (exchange) => {
  await exchange.forward();
  return fault(exchange);
};
const loseAnswer = afterLanding(({ response }) => response.destroy());

describe.each(BOTH_WAYS)('%s', (_, companion) => {
  const { site, agents, seed, seedMany, row } = useWorkshop({ companion, mustUse });
  const posts = (count: number, fields = {}) => seedMany(Array(count).fill(fields));
  const titles = (ids: number[]) => site.php<string[]>(`return array_map( 'get_the_title', [ ${ids} ] );`);
  const published = (word: string) =>
    site.php<number>(`return count( get_posts( [ 's' => '${word}', 'numberposts' => -1 ] ) );`);
  const listed = async ({ must }, change: string) =>
    (await must('list-changes')).items.find((item) => item.change === change);
  /** An agent behind a host that applies `fault` to the requests that `host.when` picks. */
  const behind = async (fault) => {
    const host = { when: (_exchange) => false };
    const { url } = await proxyTo(site.url, (exchange) =>
      host.when(exchange) ? fault(exchange) : exchange.pass(),
    );
    const agent = await connectWriter({ site, url });
    onTestFinished(agent.close);
    return { agent, host };
  };

  describe('a write is sent once', () => {
    it('when a hook ends a batch of creates half-way', async () => {
      const inputs = ['Ash', 'Ash', 'Ash [403]', 'Ash 4'].map((title) => ({ title, status: 'publish' }));
      const { result, change } = await agents.admin.change('create-content', undefined, { inputs });
      expect(result).toMatchObject({ done: 3, failed: [{ index: 3 }] });
      expect([await published('Ash'), new Set(result.ids).size]).toEqual([3, 4]);
      expect((await agents.admin.undo(change)).result).toEqual({ undone: 3 });
      expect(await published('Ash')).toBe(0);
    });

    it('when a proxy answers 403 after the batch has landed, or in place of it', async () => {
      for (const [title, fault] of [
        ['Birch', afterLanding(answerWith(403, 'Blocked'))],
        ['Cedar', answerWith(403, 'Blocked')],
      ] as const) {
        const { agent, host } = await behind(fault);
        host.when = isBatch;
        const inputs = Array(3).fill({ title, status: 'publish' });
        expect((await agent.must('create-content', undefined, { inputs })).done).toBe(3);
        expect(await published(title)).toBe(3);
      }
    });

    it('and a single create that a hook ends is not called unchanged', async () => {
      const { error, result } = await agents.admin.run('wp/create-content', {
        title: 'Deal [403]',
        status: 'publish',
      });
      expect(await published('Deal')).toBe(1);
      expect(companion ? result.title : error.may_have_happened).toBe(companion ? 'Deal [403]' : true);
    });

    it('and a batch of deletes that dies gives the truth for each item, and a change', async () => {
      const ids = await seedMany([{}, { post_title: 'Kit' }]);
      const inputs = ids.map((id) => ({ id, force: true }));
      const { result, change } = await agents.admin.change('delete-content', undefined, { inputs });
      expect(result).toMatchObject({
        done: 1,
        failed: [{ index: 1, message: expect.stringContaining('kit') }],
      });
      expect([await titles(ids), typeof change]).toEqual([['', 'Kit'], 'string']);
    });
  });

  it('keeps what a person saves while a long replacement is under way', async () => {
    const ids = await posts(30, { post_content: paragraph('Elm') });
    const content = paragraph('Elm') + paragraph('Mine');
    let theirs: number;
    const { agent, host } = await behind(async ({ body, pass }) => {
      theirs = ids.find((id) => !String(body).includes(`/${id}`));
      await site.php(`wp_update_post( [ 'ID' => ${theirs}, 'post_content' => '${content}' ] );`);
      return pass();
    });
    host.when = (exchange) => isBatch(exchange) && theirs === undefined;
    const result = await agent.must('replace-text', { find: 'Elm', replace: 'Fir' });
    expect(result).toMatchObject({ items: 29, failed: [expect.stringContaining('Someone has changed')] });
    expect((await row(theirs)).post_content).toBe(content);
  });

  it("stops before the client's deadline, with its change and what is left", async () => {
    const inputs = Array.from({ length: 30 }, (_, at) => ({ taxonomy: 'post_tag', name: `Gum ${at}` }));
    const context = { client: 'test', deadline: performance.now() };
    const { value, change } = await agents.admin.adapter
      .session()
      .runCall({ name: 'wp/create-term', inputs }, context);
    expect(value).toMatchObject({
      done: 25,
      not_sent: { indexes: '25-29', reason: expect.stringContaining('time limit') },
    });
    expect((await listed(agents.admin, change)).steps).toEqual({ done: 25, not_sent: 5 });
  });

  describe('an undo', () => {
    it.each([
      [503, 1],
      [429, 0],
    ])('that gets %i after %i batches says how far it got, and can be run again', async (status, passing) => {
      const ids = await posts(27);
      const { agent, host } = await behind(answerWith(status, 'Busy', { 'retry-after': '0' }));
      const { change } = await agent.change('update-content', undefined, { inputs: retitle(ids) });
      let batches = 0;
      host.when = (exchange) => isBatch(exchange) && batches++ >= passing;
      const first = await agent.undo(change);
      expect(first.result?.note ?? first.error.code).toMatch(passing ? /^25 of 27 put back/ : /rate_limited/);
      expect(await listed(agent, change)).toMatchObject({ undoable: true });
      host.when = () => false;
      expect((await agent.undo(change)).result).toEqual({ undone: 27 - 25 * passing });
      expect(new Set(await titles(ids))).toEqual(new Set(['A post']));
      expect(await listed(agent, change)).toMatchObject({ undoable: false, undone_by: expect.any(String) });
    });

    it('that a later change is in the way of is partly done, and can be finished', async () => {
      const { change, undo } = agents.admin;
      const ids = await posts(3);
      const older = await change('update-content', undefined, { inputs: retitle(ids) });
      const newer = await change('update-content', { id: ids[1], title: 'Newer' });
      expect((await undo(older.change)).result).toMatchObject({
        undone: 2,
        note: expect.stringContaining(newer.change),
      });
      expect((await agents.admin.must('list-changes', { target: ids[2] })).items.at(-1)).toMatchObject({
        change: older.change,
        changes: { title: { from: 'A post', to: `New ${ids[2]}` } },
      });
      await undo(newer.change);
      expect(await listed(agents.admin, older.change)).toMatchObject({
        undoable: true,
        partly_undone: '2 of 3 put back',
      });
      expect((await undo(older.change)).result).toEqual({ undone: 1 });
      expect(await titles(ids)).toEqual(Array(3).fill('A post'));
    });

    it('takes back an update whose answer was lost', async () => {
      const id = await seed();
      const { agent, host } = await behind(loseAnswer);
      host.when = isWrite;
      const { change, result } = await agent.change('update-content', { id, title: 'Lost' });
      expect(result.note).toContain('was carried out');
      host.when = () => false;
      expect([(await agent.undo(change)).result, await titles([id])]).toEqual([{ undone: 1 }, ['A post']]);
    });
  });

  it('gives a note whatever fields are asked for', async () => {
    const { result } = await agents.admin.change(
      'update-content',
      { id: await seed(), status: 'draft' },
      { fields: ['id'] },
    );
    expect(Object.keys(result)).toEqual(['id', 'note']);
  });

  it('reads several items in one call, and goes on past one that is missing', async () => {
    const ids = await posts(3);
    const inputs = [...ids, 999_999].map((id) => ({ id }));
    const { items } = await agents.admin.must('get-content', undefined, { inputs });
    expect(items.map(({ id, error }) => id ?? error.code)).toEqual([...ids, 'rest_post_invalid_id']);
  });

  if (!companion) return;

  describe("a plugin's write, by the site's recording,", () => {
    const price = (id: number) => site.php(`return get_post_meta( ${id}, 'rope_price', true );`);
    const byTool = (effect: string, name: string, input: object, more = {}) =>
      agents.admin.call(`run_${effect}_ability`, { name, input, ...more });

    it('says what it did, is undone and done again, and is no change if it changed no row', async () => {
      const { run, undo } = agents.admin;
      const ids = await posts(2, { post_title: 'Rope' });
      const inputs = ids.map((id) => ({ id, price: '5' }));
      const { effects, change } = await run('ropes/price-rope', undefined, { inputs });
      expect(effects).toMatch(/Changed/);
      expect(await run('ropes/price-rope', inputs[0])).toMatchObject({
        effects: expect.stringMatching(/no /i),
      });
      expect((await agents.admin.must('list-changes')).items[0]).toMatchObject({
        change,
        effects,
        undoable: true,
      });
      const undone = await undo(change);
      expect([undone.result, await price(ids[0]), await price(ids[1])]).toEqual([{ undone: 2 }, '', '']);
      await undo(undone.change);
      expect([await price(ids[0]), (await listed(agents.admin, change)).undoable]).toEqual(['5', true]);
    });

    it('is taken back if it destroys data as a plain write, and is destructive from then on', async () => {
      const id = await seed({ post_title: 'Rope' });
      const variants = await posts(3, { post_type: 'variant', post_parent: id, post_title: 'Length' });
      const { error } = await byTool('write', 'ropes/simplify-rope', { id });
      expect(error).toMatchObject({
        code: 'would_destroy_data',
        hint: expect.stringContaining('destructive tool'),
      });
      expect(await titles(variants)).toEqual(Array(3).fill('Length'));
      expect((await byTool('write', 'ropes/simplify-rope', { id: 1 })).error.code).toBe('wrong_tool');

      const asked = await byTool('destructive', 'ropes/simplify-rope', { id });
      expect(asked.error.plan).toMatch(/deletes .*Length/);
      const { change } = await byTool(
        'destructive',
        'ropes/simplify-rope',
        { id },
        { _confirm: asked.error.confirm },
      );
      expect(await titles(variants)).toEqual(Array(3).fill(''));
      expect((await byTool('write', 'wp/undo-change', { change })).error.code).toBe('wrong_tool');
      await agents.admin.undo(change);
      expect(await titles(variants)).toEqual(Array(3).fill('Length'));
    });

    it('reports a loss that came with an email, and invites no retry', async () => {
      const { error } = await byTool('write', 'ropes/retire-rope', { id: await seed() });
      expect(error).toMatchObject({
        code: 'data_destroyed',
        hint: expect.stringContaining('Do not repeat'),
        effects: expect.stringContaining('email'),
      });
    });

    it('is settled when it fails half-way or its answer is lost', async () => {
      const id = await seed();
      const { error } = await agents.admin.run('ropes/fray-rope', { id });
      expect([error.message, await price(id)]).toEqual([
        expect.stringContaining('It has changed the site'),
        'half',
      ]);
      await agents.admin.undo(error.change);
      expect(await price(id)).toBe('');

      const { agent, host } = await behind(loseAnswer);
      host.when = isWrite;
      expect(await agent.run('ropes/price-rope', { id, price: '7' })).toMatchObject({
        effects: expect.stringMatching(/Changed/),
      });
    });

    it('as is a forced delete, is undone, and an undo on the site shows here', async () => {
      const [gone, edited] = await posts(2);
      const deleted = await agents.admin.change('delete-content', { id: gone, force: true });
      expect([(await agents.admin.undo(deleted.change)).result, await titles([gone])]).toEqual([
        { undone: 1 },
        ['A post'],
      ]);

      const { change } = await agents.admin.change('update-content', { id: edited, title: 'New' });
      await site.rest('admin', `/wp-abilities-companion/v1/changes/${change}/undo`, { body: {} });
      expect(await listed(agents.admin, change)).toMatchObject({
        undoable: false,
        undone_by: expect.any(String),
      });
    });
  });
});
