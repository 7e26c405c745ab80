import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeEach, describe, expect, it } from 'vitest';
import { OPTION, setToggles } from '../companion/support.js';
import { serveConsole } from '../console/support.js';
import { envFor } from '../support/agent.js';
import { agentFor, scratchDir, useSite } from '../support/lifetime.js';
import { proxyTo } from '../support/proxy.js';
import { BOOKSHOP } from './support.js';

const site = useSite({ fixture: false, companion: true, plugins: [BOOKSHOP] });
const ROUTES = { routes: ['bookshop/v2'] };

const shopAgent = (settings: object = {}) => agentFor({ site, settings: { ...ROUTES, ...settings } });
const derivedBy = async ({ adapter }, freshness = 'reloaded') =>
  (await adapter.session().site().catalog.read(freshness)).abilities
    .filter(({ name }) => name.startsWith('bookshop'))
    .map(({ name }) => name);
const indexReads = () => site.requests().flatMap(({ route }) => /^\/bookshop\/v\d$/.exec(route) ?? []);

beforeEach(async () => {
  await site.php(`delete_option('${OPTION}');`);
  site.clearRequests();
});

describe('while no namespace is named', () => {
  it('nothing is derived or read, until a search finds nothing and names the newest version', async () => {
    const agent = await agentFor({ site });
    await agent.call('search_abilities', { query: 'list posts' });
    expect([await derivedBy(agent), indexReads()]).toEqual([[], []]);

    const { no_match, hint } = await agent.call('search_abilities', { query: 'create a voucher' });
    expect(no_match).toBe(true);
    expect(hint).toContain('--routes bookshop/v2');
    expect((await agent.call('search_abilities', { query: 'repair the oven' })).hint).not.toContain(
      '--routes',
    );
    expect(indexReads()).toEqual(['/bookshop/v2']);
    expect((await agent.run('bookshop-v2/list-books')).error.code).toBe('ability_not_found');
  });

  it("WordPress's own and the companion's cannot be named, and a typo is pointed out", async () => {
    const routes = ['wp/v2', '/wp-abilities/v1', 'wp-abilities-companion/v1', 'batch/v1', 'bookshop/v3'];
    const { adapter } = await agentFor({ site, settings: { routes } });
    const { abilities, facts } = adapter.session().site().catalog.snapshot;
    expect(abilities.filter(({ meta }) => meta.route)).toEqual([]);
    expect(facts.warnings).toEqual([
      ...routes.slice(0, 4).map(() => expect.stringContaining('would get round')),
      expect.stringMatching(/Did you mean bookshop\/v\d/),
    ]);
  });
});

describe('a namespace that is on', () => {
  it('is read once, and an older version adds only the routes that the newer lacks', async () => {
    const agent = await shopAgent({ routes: ['bookshop/v1', 'bookshop/v2'] });
    const names = await derivedBy(agent);
    expect(names.filter((name) => /v1|batch/.test(name))).toEqual(['bookshop-v1/list-authors']);
    expect(indexReads().sort()).toEqual(['/bookshop/v1', '/bookshop/v2']);
  });

  it('is found by search ready to call, and gives lean pages', async () => {
    const { call, run } = await shopAgent();
    const [hit] = (await call('search_abilities', { query: 'add a book' })).results;
    expect(hit).toMatchObject({ name: 'bookshop-v2/create-book', effect: 'write' });
    expect(hit.input).toMatch(/^\{title: string, status\?: string, price\?: string/);
    expect(hit.input).not.toMatch(/context|page/);

    for (const title of ['Emma', 'Persuasion']) await run(hit.name, { title, blurb: 'Long. '.repeat(50) });
    const { result } = await run('bookshop-v2/list-books', { per_page: 1 });
    expect(result).toMatchObject({ next_page: 2, items: [{ id: 1 }], ask_with_fields: 'blurb' });
    expect(result.total).toBeGreaterThan(1);
    const { items } = (await run('bookshop-v2/list-books', { _fields: ['blurb'] })).result;
    expect(items.at(-1)).toEqual({ id: items.length, blurb: 'Long. '.repeat(50) });
    expect((await run('bookshop-v2/get-book', { id: items.length })).result.blurb).not.toContain('<p>');
    expect((await run('bookshop-v2/list-vouchers')).result).toEqual({ total: 1, items: [{ code: 'A' }] });
  });

  it('takes free-form input where a route declares none, or the schema that config gives', async () => {
    const name = 'bookshop-v2/create-voucher';
    const free = await shopAgent();
    const [hit] = (await free.call('search_abilities', { query: 'create a voucher' })).results;
    expect(hit).toMatchObject({ name, effect: 'destructive', summary: expect.stringContaining('free-form') });
    expect((await free.run(name, { any: [1] })).result.params).toEqual({ any: [1] });

    const input_schema = { properties: { value: { type: 'integer' } }, required: ['value'] };
    const { run } = await shopAgent({ abilities: { [name]: { input_schema } } });
    expect((await run(name, { any: [1] })).error.code).toBe('invalid_arguments');
    expect((await run(name, { value: '5' })).result.params).toEqual({ value: 5 });
  });

  it('says when the answer to a free-form create does not show what was sent', async () => {
    const { run } = await shopAgent();
    expect((await run('bookshop-v2/create-form', { title: 'Orders' })).text).toContain('does not show title');
    expect((await run('bookshop-v2/create-voucher', { code: 'B' })).text).not.toContain('does not show');
  });

  it('keeps a path parameter to one value, and sends the method that the route has', async () => {
    const { run } = await shopAgent();
    const slug = 'a b&c=d?e#é';
    expect((await run('bookshop-v2/get-shelf', { slug })).result.params).toEqual({ slug });
    expect((await run('bookshop-v2/update-shelf', { slug: 'top', n: 1 })).error).toBeUndefined();
    expect(site.requests()).toContainEqual(
      expect.objectContaining({ method: 'PUT', route: '/bookshop/v2/shelves/top' }),
    );
    site.clearRequests();
    for (const input of [
      { slug: '../cache/flush' },
      { slug: 'CLEAR' },
      { slug: 'a', rest_route: '/wp/v2/users' },
    ])
      expect((await run('bookshop-v2/get-shelf', input)).error.code).toBe('invalid_arguments');
    expect(site.requests().filter(({ route }) => /bookshop|users$/.test(route))).toEqual([]);
  });

  it("passes on the plugin's refusals, also those that it answers with 200", async () => {
    const { run } = await shopAgent();
    expect((await run('bookshop-v2/ban-book', { id: 1 })).error.message).toContain('No book is banned here.');
    expect((await run('bookshop-v2/publish-book', { id: 1 })).error).toEqual({
      code: 'route_failed',
      message: 'The shelf is required. Nothing was changed.',
    });
    const subscriber = await agentFor({ site, user: 'subscriber', settings: ROUTES });
    expect((await subscriber.run('bookshop-v2/list-books')).error.code).toBe('rest_forbidden');
  });

  it('is under filters and Read-only, which also stop a GET that acts', async () => {
    const hidden = async (agent, name: string) => (await agent.run(`bookshop-v2/${name}`)).error?.code;
    expect(await hidden(await shopAgent({ disableGroups: ['bookshop-v2-books'] }), 'list-books')).toBe(
      'ability_hidden',
    );
    await setToggles(site, { read_only: true });
    const agent = await shopAgent();
    expect(await hidden(agent, 'flush-cache')).toBe('ability_hidden');
    expect(await hidden(agent, 'list-books')).toBeUndefined();
  });
});

describe('an update of what can be read', () => {
  const UPDATE = 'bookshop-v2/update-book';
  const stored = (id: number) => site.php(`return get_option('bookshop_book_${id}');`);
  const addBook = async ({ run }, fields: object = {}) =>
    (await run('bookshop-v2/create-book', { title: 'Emma', price: '10', manage_stock: false, ...fields }))
      .result.id;

  it('shows its diff, keeps what WordPress would reset, and is undone by a later process', async () => {
    const settings = { stateDir: scratchDir() };
    const agent = await shopAgent(settings);
    const ids = [await addBook(agent, { signed: true, blurb: 'One\n\nTwo' }), await addBook(agent)];
    const dry = await agent.run(UPDATE, { id: ids[0], price: '11' }, { dry_run: true });
    expect(dry.result.items).toMatchObject([
      { title: 'Emma', changes: { price: { from: '10.00', to: '11' } } },
    ]);

    const inputs = ids.map((id) => ({ id, price: '12.5', blurb: 'New' }));
    const { change } = await agent.run(UPDATE, undefined, { inputs });
    expect(await stored(ids[0])).toMatchObject({ price: '12.50', blurb: 'New', signed: true });
    const { result } = await (await shopAgent(settings)).run('wp/undo-change', { change });
    expect(result).toEqual({ undone: 2 });
    expect(await stored(ids[0])).toMatchObject({ price: '10.00', blurb: 'One\n\nTwo', signed: true });
  });

  it('fails and takes the rest back where the plugin ignores a field, and says what may be needed', async () => {
    const agent = await shopAgent();
    const id = await addBook(agent);
    const { error } = await agent.run(UPDATE, { id, title: 'Sanditon', stock_quantity: 7 });
    expect(error).toMatchObject({
      code: 'not_saved_as_planned',
      message: expect.stringContaining('manage_stock'),
    });
    expect(await stored(id)).toMatchObject({ title: 'Emma' });
  });

  it('refuses a price with a comma and the trash, and asks before a status makes a refund', async () => {
    const agent = await shopAgent();
    const { id } = (await agent.run('bookshop-v2/create-book', { title: 'Rye', price: '5' })).result;
    const update = (tool: string, fields: object) =>
      agent.call(tool, { name: 'bookshop-v2/update-book', input: { id, ...fields } });
    const refusals = [{ price: '6,50' }, { price: '€6' }, { status: 'trash' }, { status: 'refunded' }];
    expect(
      await Promise.all(
        refusals.map(async (fields) => (await update('run_write_ability', fields)).error.code),
      ),
    ).toEqual(['invalid_arguments', 'not_saved_as_planned', 'restore_needs_wp_admin', 'wrong_tool']);
    expect((await update('run_write_ability', { status: 'trash' })).error.hint).toContain(
      'wp/update-content',
    );
    expect((await update('run_destructive_ability', { status: 'refunded' })).error.plan).toMatch(
      /status: refunded.*cannot be undone/,
    );
    expect(await site.php(`return get_option( 'bookshop_book_${id}' );`)).toMatchObject({
      price: '5.00',
      status: '',
    });
  });

  it('puts back the fields that the plugin empties because they were left out', async () => {
    await site.php(`update_option('bookshop_settings', array('motto' => 'Read', 'phone' => '555'));`);
    const { result } = await (await shopAgent()).run('bookshop-v2/update-settings', { motto: 'Read more' });
    expect(result).toEqual({ motto: 'Read more', phone: '555' });
    expect(await site.php(`return get_option('bookshop_settings');`)).toEqual(result);
  });

  describe('on a route that resets what is left out', () => {
    const READING = {
      title: 'Poems',
      cost: '5',
      zone: 'Europe/Paris',
      hosts: [7, 8],
      start_time: '19:00',
      end_time: '21:00',
    };
    const stored = () => site.php(`return get_option('bookshop_reading');`);
    const seed = (hostsLocked: boolean) =>
      site.php(`update_option('bookshop_reading', json_decode('${JSON.stringify(READING)}', true));
        update_option('bookshop_hosts_locked', ${Number(hostsLocked)});`);

    it.each([{ title: 'Sonnets' }, { cost: '20' }, { hosts: [8] }, { start_time: '18:00' }])(
      'changes only %o, and undoes it',
      async (fields) => {
        await seed(false);
        const { run } = await shopAgent();
        const { change } = await run('bookshop-v2/update-reading', { id: 1, ...fields });
        expect(await stored()).toEqual({ ...READING, ...fields });
        expect((await run('wp/undo-change', { change })).result).toMatchObject({ undone: 1 });
        expect(await stored()).toEqual(READING);
      },
    );

    it('names what it could not put back, and keeps that for an undo', async () => {
      await seed(true);
      const { run } = await shopAgent();
      const { error } = await run('bookshop-v2/update-reading', { id: 1, title: 'Sonnets' });
      const { change } = error;
      expect(error.message).toMatch(/cost from "\$5".*zone from "Europe\/Paris".*hosts from \[7,8\]/);
      await site.php(`delete_option('bookshop_hosts_locked');`);
      await run('wp/undo-change', { change });
      expect(await stored()).toEqual(READING);
    });
  });

  it('is not called unchanged when it cannot be read back, and can still be undone', async () => {
    let isSaved = false;
    const proxy = await proxyTo(site.url, ({ request, response, target, pass }) => {
      if (!target.includes('/bookshop/v2/settings')) return pass();
      if (isSaved) return response.writeHead(403).end('{"code":"hidden","message":"Hidden."}');
      isSaved = request.method === 'POST';
      return pass();
    });
    await site.php(`update_option('bookshop_settings', array('motto' => 'Read', 'phone' => ''));`);
    const { call, run } = await agentFor({ site, url: proxy.url, settings: ROUTES });
    const { error } = await run('bookshop-v2/update-settings', { motto: 'Read more' });
    expect(error.message).toContain('could not be read back');
    expect(error.message).not.toContain('Nothing was changed');
    proxy.handle = ({ pass }) => pass();
    const [{ change }] = (await run('wp/list-changes')).result.items;
    const undo = { name: 'wp/undo-change', input: { change } };
    const _confirm = (await call('run_destructive_ability', undo)).error.confirm;
    await call('run_destructive_ability', { ...undo, _confirm });
    expect(await site.php(`return get_option('bookshop_settings');`)).toMatchObject({ motto: 'Read' });
  });

  it('sends what is given unchanged, and passes nothing of one embedded record to the next', async () => {
    const { run } = await shopAgent();
    await site.php(`update_option('bookshop_mail', array('id' => 1, 'to' => 'a@example.com'));`);
    await run('bookshop-v2/update-form', { id: 1, mail: { id: 2 }, save: true });
    expect(await site.php(`return get_option('bookshop_mail');`)).toEqual({ id: 2 });

    await site.php(`update_option('bookshop_settings', array('motto' => 'Read', 'phone' => '555'));`);
    site.clearRequests();
    await run('bookshop-v2/update-settings', { motto: 'Read more', phone: '555' });
    expect(site.requests().filter(({ method }) => method === 'POST')).toHaveLength(1);
  });

  it('names an emptied value that it cannot send again, and has its rows put back', async () => {
    await site.php(
      `update_option('bookshop_settings', array('motto' => 'Read', 'hours' => [['day' => 1]]));`,
    );
    const { error } = await (await shopAgent()).run('bookshop-v2/update-settings', { motto: 'Read more' });
    expect(error.message).toMatch(/hours from .* Nothing was changed/);
    expect(await site.php(`return get_option('bookshop_settings');`)).toEqual({
      motto: 'Read',
      hours: [{ day: 1 }],
    });
  });

  it('keeps the rest of a nested group, and says when it was ignored', async () => {
    await site.php(`update_option('bookshop_mail', array('to' => 'a@example.com', 'subject' => 'Hello'));`);
    const { run } = await shopAgent();
    const mail = { to: 'b@example.com' };
    const update = (fields: object) => run('bookshop-v2/update-form', { id: 1, ...fields });
    expect((await update({ mail })).error.code).toBe('not_saved_as_planned');
    expect((await update({ properties: { mail } })).result.note).toContain('may have ignored properties');
    expect((await update({ mail, save: true })).result.note).toBeUndefined();
    expect(await site.php(`return get_option('bookshop_mail');`)).toEqual({ ...mail, subject: 'Hello' });
    await update({ mail: { password: 'a-planted-password' }, save: true });
    expect(await site.php(`return get_option('bookshop_mail');`)).toEqual({
      ...mail,
      subject: 'Hello',
      password: 'a-planted-password',
    });
  });

  it('cannot be undone once its namespace is off', async () => {
    const stateDir = scratchDir();
    const agent = await shopAgent({ stateDir });
    const id = await addBook(agent);
    const { change } = await agent.run(UPDATE, { id, title: 'Sanditon' });
    const later = await shopAgent({ stateDir, routes: [] });
    expect((await later.run('wp/undo-change', { change })).error.code).toBe('nothing_to_undo');
    expect(await stored(id)).toMatchObject({ title: 'Sanditon' });
  });

  it('sends a secret, and neither shows nor keeps it', async () => {
    const stateDir = scratchDir();
    const agent = await shopAgent({ stateDir });
    const input = {
      id: await addBook(agent, { blurb: 'sk_live_1111111111111111' }),
      blurb: 'sk_live_2222222222222222',
    };
    const answers = [await agent.run(UPDATE, input, { dry_run: true }), await agent.run(UPDATE, input)];
    expect(await stored(input.id)).toMatchObject({ blurb: input.blurb });
    const files = readdirSync(stateDir, { recursive: true, withFileTypes: true }).filter((each) =>
      each.isFile(),
    );
    const kept = files.map(({ parentPath, name }) => readFileSync(join(parentPath, name), 'utf8'));
    expect(kept.join()).toContain(answers[1].change);
    expect([...answers.map(({ text }) => text), ...kept].filter((text) => text.includes('sk_live_'))).toEqual(
      [],
    );
  });
});

describe('a delete of what can be read', () => {
  const name = 'bookshop-v2/delete-book';

  it('is confirmed by its title, and tells a trashed item from one that is gone', async () => {
    const { call, run } = await shopAgent();
    const { id } = (await run('bookshop-v2/create-book', { title: 'Villette', status: 'publish' })).result;
    const asked = await call('run_destructive_ability', { name, input: { id } });
    expect(asked.error.plan).toContain('Villette');
    expect((await run(name, { id })).result).toMatchObject({
      status: 'trash',
      note: expect.stringContaining('still gives it'),
    });
    const { result } = await run(name, { id, force: true });
    expect([result.title, result.status, result.note]).toEqual(['Villette', undefined, undefined]);
    expect(await site.php(`return get_option('bookshop_book_${id}');`)).toBe(false);
    expect((await run(name, { id })).error.code).toBe('no_book');
  });
});

describe('with the companion', () => {
  it('the updates that wait are listed, and it is said which kinds were not checked', async () => {
    await site.php(`set_site_transient('update_plugins', (object) array('last_checked' => 1700000000,
      'response' => array('bookshop/bookshop.php' => (object) array('new_version' => '2.0'))));`);
    const { result } = await (await agentFor({ site })).run('wp/list-updates');
    expect(result).toMatchObject({
      items: [{ type: 'plugin', id: 'bookshop/bookshop', name: 'Bookshop', new_version: '2.0' }],
      checked: '2023-11-14T22:13:20.000Z',
      note: expect.stringContaining('core, themes'),
    });
    expect((await site.rest('editor', '/wp-abilities-companion/v1/updates')).status).toBe(403);
  });

  it('the permalink structure changes so that posts are found, and goes back', async () => {
    const { run, call } = await agentFor({ site });
    const status = async (path: string) => (await fetch(site.url + path, { redirect: 'manual' })).status;
    for (const structure of ['/%year%/', '/%post_name%/', 'https://example.com/%postname%/'])
      expect((await run('wp/update-permalinks', { structure })).error.code).toBe('invalid_arguments');
    const { change } = await run('wp/update-permalinks', {
      structure: 'news/%post_id%/',
      category_base: 'topics',
    });
    expect([await status('/news/1/'), await status('/topics/uncategorized/')]).toEqual([200, 200]);

    const undo = { name: 'wp/undo-change', input: { change } };
    const { error } = await call('run_destructive_ability', undo);
    await call('run_destructive_ability', { ...undo, _confirm: error.confirm });
    expect((await run('wp/get-permalinks')).result).toEqual({
      structure: '/%postname%/',
      category_base: '',
      tag_base: '',
    });
    expect(await status('/hello-world/')).toBe(200);
  });
});

describe('the switch', () => {
  it('in wp-admin adds to an option of version 1, and keeps what it held', async () => {
    await setToggles(site, { groups: ['wp-users'] });
    const turn = (name: string) =>
      site.php(
        `namespace WP_Abilities_Companion; return (new Inventory(new Origins()))->turn('routes', '${name}', true);`,
      );
    await expect(turn('wp/v2')).rejects.toThrow('no switch');
    await turn('bookshop/v2');
    const stored = await site.php(`return get_option('${OPTION}');`);
    expect(stored).toEqual({ version: 1, groups: ['wp-users'], routes: ['bookshop/v2'] });
    expect(await derivedBy(await agentFor({ site }))).toContain('bookshop-v2/list-books');
  });

  it('in the console reaches a running server, both ways', async () => {
    const { api, configFile } = await serveConsole({ env: envFor(site), config: '{}' });
    const { run } = await agentFor({ site, configFile });
    const turn = (name: string, on: boolean) => api('setSwitch', { kind: 'routes', name, on });
    const outcome = () =>
      expect.poll(async () => (await run('bookshop-v2/list-books')).isError, { timeout: 30_000 });
    expect((await api('access')).namespaces).toEqual([{ name: 'bookshop/v2', on: false, inWpAdmin: false }]);
    expect((await turn('wp/v2', true)).error.code).toBe('namespace_not_found');
    await turn('bookshop/v2', true);
    await outcome().toBe(false);
    await turn('bookshop/v2', false);
    await outcome().toBe(true);
  });
});
