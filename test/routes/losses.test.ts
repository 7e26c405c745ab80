import { fileURLToPath } from 'node:url';
import { isDeepStrictEqual } from 'node:util';
import { describe, expect, it } from 'vitest';
import { agentFor, useSite } from '../support/lifetime.js';
import { answerWith, proxyTo } from '../support/proxy.js';
import { confirmed, questionFor, undo } from './calls.js';
import { BOOKSHOP } from './support.js';

const POTTERY = fileURLToPath(new URL('pottery', import.meta.url));
const UPDATE = 'pottery-v1/update-pot';
const VIDEO = '<p>Blue.</p><iframe src="https://example.com/v"></iframe>';
const STORY = '<h2>Clay</h2><p>From the river.</p>';
const LINES = [
  { id: 1, quantity: 2 },
  { id: 2, quantity: 1 },
];

describe.each([false, true])('with the companion: %s', (companion) => {
  const site = useSite({ fixture: false, companion, plugins: [POTTERY, BOOKSHOP] });
  const php = (value: unknown) => `json_decode('${JSON.stringify(value)}', true)`;
  const addPot = (fields: object) =>
    site.php<number>(
      `return Pottery\\create(array(), ${php({ name: 'Jug', price: '10.00', ...fields })})['id'];`,
    );
  const stored = (id: number) => site.php<Record<string, unknown>>(`return Pottery\\pot(${id});`);
  const mail = { to: 'a@example.com', subject: 'Hello', html: 0 };
  const seedForm = () => site.php(`update_option('pottery_mail', ${php(mail)});`);

  describe('a plugin without a pack', () => {
    const agentOn = () => agentFor({ site, settings: { routes: ['pottery/v1'] } });

    it('gets back the fields that it reset in a write whose answer was lost', async () => {
      const settings = { motto: 'Read', phone: '555' };
      await site.php(`update_option('bookshop_settings', ${php(settings)});`);
      const proxy = await proxyTo(site.url, async (exchange) => {
        if (exchange.request.method !== 'POST') return exchange.pass();
        proxy.handle = ({ pass }) => pass();
        await exchange.forward();
        answerWith(502, 'Bad gateway')(exchange);
      });
      const agent = await agentFor({ site, url: proxy.url, settings: { routes: ['bookshop/v2'] } });
      const { error } = await agent.run('bookshop-v2/update-settings', { motto: 'Read more' });
      if (error.change) await undo(agent, error);
      expect(await site.php(`return get_option('bookshop_settings');`)).toEqual(settings);
    });

    it('has the losses that can be seen coming confirmed first, by name', async () => {
      const agent = await agentOn();
      const id = await addPot({ type: 'set', description: VIDEO, lines: LINES });
      const part = await site.php(
        `return wp_insert_post(array('post_type' => 'pot_part', 'post_parent' => ${id}, 'post_status' => 'publish'));`,
      );
      const ask = (input: object) => questionFor(agent, UPDATE, { id, ...input });
      expect(await ask({ type: 'single' })).toContain(`1 parts for good: ${part}`);
      expect(await ask({ description: VIDEO.replace('Blue', 'Red') })).toContain('<iframe>');
      expect(await ask({ lines: [{ id: 1, quantity: 0 }, LINES[1]] })).toContain('remove from lines: 1.');

      const answer = await undo(agent, await confirmed(agent, UPDATE, { id, type: 'single' }));
      expect((await stored(id)).parts).toEqual(companion ? [part] : []);
      expect(answer.result.not_undone === undefined).toBe(companion);
    });

    it('gets a replaced list back, with the price', async () => {
      const agent = await agentOn();
      const id = await addPot({
        images: [
          { id: 7, src: 'a.png' },
          { id: 8, src: 'b.png' },
        ],
      });
      const before = await stored(id);
      const input = { id, price: '12', images: [{ id: 9, src: 'c.png' }] };
      expect(await questionFor(agent, UPDATE, input)).toContain('remove from images: 7, 8');
      expect((await undo(agent, await confirmed(agent, UPDATE, input))).result).toEqual({ undone: 1 });
      expect(await stored(id)).toEqual(before);
    });

    it.each([
      [
        { total: '10.00', contact: { phone: '555-0100' } },
        { contact: { phone: '555-0199' } },
        /total from "10.00" to "12.00"/,
      ],
      [{ story: STORY }, { name: 'Ewer' }, /<h2>, <p>/],
      [{ shelves: [1, 2, 3] }, { shelves: [1, 2] }, /did not accept \[1,2\]/],
      [{ shelves: [1, 2, 3] }, { shelves: [3, 2, 1] }, /did not accept \[3,2,1\]/],
    ])('on %j, %j fails, and says what is left', async (fields, input, message) => {
      const id = await addPot(fields);
      const before = await stored(id);
      const { error } = await (await agentOn()).run(UPDATE, { id, ...input }, { fields: ['id'] });
      expect(error).toMatchObject({ code: 'not_saved_as_planned', message: expect.stringMatching(message) });
      const isAsBefore = companion || 'shelves' in input;
      expect(isDeepStrictEqual(await stored(id), before)).toBe(isAsBefore);
      expect([error.message.includes('not as they were'), 'change' in error]).toEqual([
        !isAsBefore,
        !isAsBefore,
      ]);
    });

    it('may respell what it stores, and an attempt that stored nothing is no change', async () => {
      await seedForm();
      const { run } = await agentOn();
      const input = { id: 1, mail: { to: 'b@example.com' } };
      expect((await run('pottery-v1/update-form', input)).error.code).toBe('not_saved_as_planned');
      expect((await run('wp/list-changes')).result.items).toEqual([]);
      expect((await run('pottery-v1/update-form', { ...input, context: 'save' })).error).toBeUndefined();
    });

    it('is never sent a value that it only shows, and takes a cost with its sign', async () => {
      await site.php(`update_option('pottery_fair', array('day' => 'Monday', 'cost' => '5'));`);
      const agent = await agentOn();
      await agent.run('pottery-v1/update-fair', { id: 1, day: 'Friday' });
      const fair = () => site.php<Record<string, string>>(`return get_option('pottery_fair');`);
      expect((await fair()).website ?? '').toBe('');
      await site.php(
        `update_option('pottery_fair', array('day' => 'Monday', 'cost' => '5', 'website' => ''));`,
      );
      expect((await agent.run('pottery-v1/update-fair', { id: 1, cost: '£5' })).error).toBeUndefined();
      expect(await fair()).toMatchObject({ cost: '£5' });
    });

    it("has a create's answer compared, an action's undeclared argument named, and no 30 February", async () => {
      const { run } = await agentOn();
      const { error } = await run('pottery-v1/create-pot', { name: 'Cup', description: VIDEO });
      expect(error.message).toMatch(
        companion ? /removed <iframe>.*Nothing was changed/ : /removed <iframe>.*pot \d+ remains/,
      );
      const started = await run('pottery-v1/start-kiln', { minutes: 5, heat: 900 + Number(companion) });
      expect(started.warnings).toEqual([expect.stringContaining('does not declare heat')]);
      expect(Number(await site.php(`return get_option('pottery_heat');`))).toBeGreaterThan(899);
      const february = await run('pottery-v1/create-pot', { fired: '2031-02-30T10:00:00' });
      expect(february.error.message).toContain('2031-02-30 does not exist');
    });
  });

  describe('a plugin with a pack', () => {
    const agentOn = (settings = {}) =>
      agentFor({ site, settings: { routes: ['auto'], packs: [`${POTTERY}/pack.json`], ...settings } });

    it('offers what the pack describes, and its guards hold for a copy of the routes', async () => {
      const agent = await agentOn({ routes: ['auto', 'pottery-reports'] });
      const { results } = await agent.call('search_abilities', { query: 'change a vase' });
      expect(results.slice(0, 2)).toContainEqual(
        expect.objectContaining({ name: UPDATE, summary: 'Changes a pot.' }),
      );
      expect((await agent.run('pottery-v1/start-kiln')).error.code).toBe('ability_not_found');
      expect((await agent.run('pottery-reports/start-kiln')).error.message).toContain('Give the heat.');

      const id = await addPot({ description: VIDEO, story: STORY, total: '10.00' });
      for (const input of [{ description: `${VIDEO}!` }, { name: 'Ewer' }])
        expect((await agent.run('pottery-reports/update-pot', { id, ...input })).error.code).toBe(
          'content_would_be_lost',
        );
      expect(await questionFor(agent, UPDATE, { id, contact: { phone: '1' } })).toContain('total of 10.00');
      const { result } = await agent.run(
        'pottery-v1/list-pots',
        { include: [id] },
        { fields: ['story', 'total'] },
      );
      expect(result).toEqual({ total: 1, items: [{ story: STORY, total: '10.00' }] });
    });

    it('gets its hidden input, and a list that merges is changed and put back', async () => {
      await seedForm();
      const agent = await agentOn();
      await agent.call('run_write_ability', {
        name: 'pottery-v1/update-form',
        input: { id: 1, mail: { to: 'b@example.com' } },
      });
      expect(await site.php(`return get_option('pottery_mail');`)).toMatchObject({
        to: 'b@example.com',
        subject: 'Hello',
      });

      const id = await addPot({ lines: LINES });
      const added = await agent.run(UPDATE, { id, lines: [{ id: 3, quantity: 4 }] });
      expect((await stored(id)).lines).toEqual([...LINES, { id: 3, quantity: 4 }]);
      expect((await undo(agent, added)).result).toEqual({ undone: 1 });
      expect((await stored(id)).lines).toEqual(LINES);
    });

    it('is not called undone where the pack knows that a save also stores what no read shows', async () => {
      await seedForm();
      const agent = await agentOn();
      const changed = await agent.run('pottery-v1/update-form', { id: 1, mail: { to: 'b@example.com' } });
      const { result } = await undo(agent, changed);
      const listed = await agent.run('wp/list-changes', { change: changed.change });
      const again = await undo(agent, changed);
      const claims = [result.not_undone?.[0], listed.result.cannot_undo, again.error.message];
      // The companion puts the rows back, so nothing stays.
      expect(claims.map((text = '') => text.includes('Its defaults stay stored.'))).toEqual(
        Array(3).fill(!companion),
      );
      expect(await site.php(`return get_option('pottery_mail');`)).toMatchObject({ to: mail.to });
    });

    it('makes and changes many items through its batch route, and an item that fails harms no other', async () => {
      const agent = await agentOn();
      const made = await agent.run('pottery-v1/create-pot', undefined, {
        inputs: ['A', 'B', 'C'].map((name) => ({ name })),
      });
      const { ids } = made.result;
      site.clearRequests();
      const inputs = ['Refused', 'E', 'F'].map((name, at) => ({ id: ids[at], name }));
      const renamed = await agent.run(UPDATE, undefined, { inputs });
      expect(renamed.result).toMatchObject({ done: 2, failed: [{ index: 0, code: 'refused' }] });
      expect(
        site
          .requests()
          .filter(({ method }) => method === 'POST')
          .map(({ route }) => route),
      ).toEqual(['/pottery/v1/pots/batch']);
      const names = () =>
        site.php(
          `return array_map(fn($id) => get_post_meta($id, 'pot', true)['name'] ?? null, array(${ids}));`,
        );
      expect(await names()).toEqual(['A', 'E', 'F']);
      expect((await undo(agent, renamed)).result).toEqual({ undone: 2 });
      expect(await names()).toEqual(['A', 'B', 'C']);
      expect((await undo(agent, made)).result).toMatchObject({ undone: 3 });
      expect(await names()).toEqual([null, null, null]);
    });

    it.skipIf(companion)(
      "is advised by its name while it is off, and so is the plugin's own switch",
      async () => {
        const { call, run } = await agentOn({ routes: [] });
        expect((await call('search_abilities', { query: 'change a vase' })).hint).toContain('--routes auto');
        expect((await call('search_abilities', { query: 'mix a glaze' })).hint).toContain(
          'under Pottery → Agents',
        );
        expect((await run('pottery/mix-glaze')).error.message).toContain('under Pottery → Agents');
      },
    );
  });
});
