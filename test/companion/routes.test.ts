import { afterAll, afterEach, beforeAll, describe, expect, it } from 'vitest';
import { inferEffect, readAnnotations } from '../../src/catalog/effect.js';
import { COMPANION_NAMESPACE } from '../../src/sources/wordpress/companion.js';
import { type Site, startSite } from '../wordpress/site.js';
import { CATALOG, catalog, coreRoute, here, misjudged, OPTION, PLUGIN, run, setToggles } from './support.js';

let site: Site;
beforeAll(async () => {
  site = await startSite({ companion: true, mustUse: [here('unruly.php'), here('oracle.php')] });
});
afterEach(() => site.php(`delete_option('${OPTION}');`));
afterAll(() => site.stop());

const names = (abilities) => abilities.map(({ name }) => name);
const outcome = ({ status, body }) => [status, body?.code];
const SWITCHED_OFF = [403, 'ability_switched_off'];

describe('the catalogue', () => {
  it("gives each ability as core's own list does", async () => {
    const { abilities, categories } = await catalog(site, 'admin');
    for (const name of ['core/get-site-info', 'forms/create-form', 'lab/boolean-required', 'lab/markup']) {
      const { _links, ...listed } = (await site.rest('admin', `/wp-abilities/v1/abilities/${name}`)).body;
      expect(abilities).toContainEqual(listed);
    }
    expect(categories).toContainEqual({ slug: 'forms', label: 'Forms', description: expect.any(String) });
  });

  it('names who registered each ability', async () => {
    expect((await catalog(site, 'subscriber')).plugins).toMatchObject({
      'core/get-site-info': 'wordpress',
      'forms/list-forms': 'fixture',
    });
  });

  it('is refused to a visitor', async () => {
    expect((await site.rest(null, CATALOG)).status).toBe(401);
  });

  it('adds what is public for MCP, and keeps the rest hidden until an admin exposes it', async () => {
    const before = names((await catalog(site, 'admin')).abilities);
    expect(before).toContain('lab/mcp-only');
    expect(before).not.toContain('lab/hidden');
    expect((await run(site, 'admin', 'lab/mcp-only')).body).toEqual({ ok: true });
    expect(outcome(await run(site, 'admin', 'lab/hidden'))).toEqual([404, 'rest_ability_not_found']);

    await setToggles(site, { exposed: ['lab/hidden'] });
    expect(names((await catalog(site, 'admin')).abilities)).toContain('lab/hidden');
    expect((await run(site, 'admin', 'lab/hidden')).body).toEqual({ ok: true });
  });

  it('answers a poll with 304 and asks no permission callback', async () => {
    const etag = (await site.rest('editor', CATALOG)).headers.get('etag');
    const asked = await site.php("return get_option('unruly_asked');");
    const poll = await site.rest('editor', CATALOG, { headers: { 'if-none-match': etag } });
    expect([poll.status, poll.text]).toEqual([304, '']);
    expect(await site.php("return get_option('unruly_asked');")).toBe(asked);
  });

  it.each([
    ['a toggle', `update_option('${OPTION}', ['read_only' => true]);`],
    ['a new ability', "update_option('fixture_late', 1);"],
    ['a new capability', "get_role('editor')->add_cap('develop_film');"],
  ])('changes its ETag with %s', async (_change, code) => {
    const { etag } = await catalog(site, 'editor');
    await site.php(code);
    expect((await site.rest('editor', CATALOG, { headers: { 'if-none-match': etag } })).status).toBe(200);
  });

  it('is unharmed by callbacks that throw, warn, print or die, and by a definition that is not JSON', async () => {
    const { access, abilities } = await catalog(site, 'subscriber');
    expect(access).toMatchObject({
      'lab/permission-throws': 'depends',
      'lab/permission-warns': 'depends',
      'lab/permission-dies': 'depends',
      'lab/permission-prints': 'allowed',
      'lab/permission-is-truthy': 'denied',
    });
    expect(names(abilities)).not.toContain('lab/not-json');
  });

  it('recovers on the next request from a callback that ends PHP', async () => {
    await site.php("update_option('unruly_exit', 1);");
    expect((await site.rest('admin', CATALOG)).text).toBe('');
    expect((await catalog(site, 'admin')).access['lab/permission-exits']).toBe('depends');
    await site.php("delete_option('unruly_exit');");
  });
});

describe('access', () => {
  it.each(['admin', 'editor', 'author', 'subscriber'] as const)(
    'hides nothing that the %s can run on some object',
    async (user) => {
      const { wronglyHidden, rightlyHidden } = await misjudged(site, user);
      expect(wronglyHidden).toEqual([]);
      expect(rightlyHidden.includes('lab/admin-only')).toBe(user !== 'admin');
    },
  );

  it('shows a subscriber in vain only what is decided per object, or cannot be asked', async () => {
    const { wronglyShown } = await misjudged(site, 'subscriber');
    expect(wronglyShown.filter((name) => !name.startsWith('lab/permission-')).sort()).toEqual([
      'bookings/delete-booking',
      'bookings/get-booking',
      'bookings/reschedule-booking',
    ]);
  });
});

describe('the run route', () => {
  it.each(['get', 'post', 'delete'])('carries typed input of any size to a %s ability', async (method) => {
    const input = {
      flag: false,
      integer: 0,
      nullable: null,
      text: 'é\\"'.repeat(50_000),
      list: [],
      rows: Array.from({ length: 1200 }, (_, id) => ({ id, on: false })),
      map: { 'a]b': '' },
    };
    expect((await run(site, 'subscriber', `lab/echo-${method}`, input)).body.input).toEqual(input);
  });

  it('tells no input from empty input', async () => {
    expect((await run(site, 'admin', 'lab/no-schema-get')).body.types).toBe('none');
    expect((await run(site, 'admin', 'lab/root-default')).body.input).toEqual({ q: 'from default' });
    expect((await run(site, 'admin', 'lab/root-default', {})).body.input).toEqual([]);
  });

  it.each([
    ['invalid input', 'bookings/create-booking', { customer: 5 }],
    ['a missing capability', 'services/create-service', { name: 'x', price: 1 }],
    ["someone else's object", 'bookings/cancel-booking', { id: 101 }],
    ['an unknown name', 'lab/nothing', {}],
  ])("refuses %s as core's route does", async (_case, name, input) => {
    const core = await site.rest('subscriber', coreRoute(name), { body: { input } });
    expect(core.status).toBeGreaterThanOrEqual(400);
    expect(outcome(await run(site, 'subscriber', name, input))).toEqual(outcome(core));
  });

  it('runs nothing on default input when the body is lost', async () => {
    const answer = await site.rest('admin', `/${COMPANION_NAMESPACE}/run/lab/root-default`, {
      method: 'POST',
    });
    expect(outcome(answer)).toEqual([400, 'rest_invalid_json']);
  });

  it('runs the ability in the address, whatever name the body gives', async () => {
    const route = `/${COMPANION_NAMESPACE}/run/lab/list-result?name=lab/hidden`;
    expect((await site.rest('admin', route, { body: { name: 'lab/hidden' } })).body).toHaveLength(2);
  });
});

describe('the toggles', () => {
  it.each([{ abilities: ['lab/count'] }, { groups: ['lab'] }, { plugins: ['fixture'] }, { read_only: true }])(
    'stop a run on both routes when set to %j',
    async (toggles) => {
      const runs = () => site.php("return get_option('fixture_runs');");
      const before = await runs();
      await setToggles(site, toggles);
      expect(outcome(await run(site, 'admin', 'lab/count'))).toEqual(SWITCHED_OFF);
      expect(outcome(await site.rest('admin', coreRoute('lab/count'), { body: {} }))).toEqual(SWITCHED_OFF);
      expect(await runs()).toBe(before);
      expect((await site.rest('admin', coreRoute('core/get-site-info'))).status).toBe(200);
    },
  );

  it('hold however the request spells the run, and for a visitor', async () => {
    await setToggles(site, { groups: ['forms'] });
    const answers = await Promise.all([
      site.rest('admin', '/WP-Abilities/v1/abilities/forms/list-forms/RUN'),
      site.rest('admin', `${coreRoute('lab/list-result')}?name=forms/list-forms`),
      site.rest(null, coreRoute('forms/submit-entry'), { body: { input: { form_id: 1, values: {} } } }),
    ]);
    expect(answers.map(outcome)).toEqual([SWITCHED_OFF, SWITCHED_OFF, SWITCHED_OFF]);
  });

  it('stop a run that another ability makes', async () => {
    const nested = () => run(site, 'admin', 'lab/execute-ability', { ability_name: 'forms/list-forms' });
    expect((await nested()).status).toBe(200);
    await setToggles(site, { groups: ['forms'] });
    expect(outcome(await nested())).toEqual(SWITCHED_OFF);
  });

  it("leave the site's own code alone", async () => {
    await setToggles(site, { groups: ['forms'] });
    const code = "wp_set_current_user(1); return wp_get_ability('forms/list-forms')->execute();";
    expect(await site.php(code)).toHaveProperty('forms');
  });

  it('judge effects as the adapter does', async () => {
    const words =
      'get set delete destroy discard drop erase prune purge remove revoke trash truncate uninstall wipe clean cleanup clear empty flush reset';
    const declarations = [
      {},
      { readonly: true },
      { readonly: 'false' },
      { readonly: 'yes' },
      { readOnlyHint: 1 },
      { readonly: true, destructive: '1' },
      { readonly: true, dangerous: true },
      { destructive: false },
      { destructiveHint: true },
    ];
    const cases = words
      .split(' ')
      .flatMap((word) => declarations.map((annotations) => [`purge/${word}-all`, annotations] as const));
    const inPhp = await site.php(
      `return array_map(fn($case) => WP_Abilities_Companion\\Effect::of(...$case), json_decode('${JSON.stringify(cases)}', true));`,
    );
    expect(inPhp).toEqual(
      cases.map(([name, annotations]) => inferEffect(name, readAnnotations({ annotations })).effect),
    );
  });

  it('keep what a newer release stored', async () => {
    await setToggles(site, { version: 2, schedule: ['nights'] });
    const code = `(new WP_Abilities_Companion\\Toggles())->set('groups', 'lab', false); return get_option('${OPTION}');`;
    expect(await site.php(code)).toEqual({ version: 2, schedule: ['nights'], groups: ['lab'] });
  });
});

describe("an agent with an administrator's password", () => {
  const PROTECTED = [403, 'companion_protected'];
  const isActive = () => site.php(`return is_plugin_active('${PLUGIN}.php');`);
  const setStatus = (plugin, status) => site.rest('admin', `/wp/v2/plugins/${plugin}`, { body: { status } });

  it('cannot deactivate or delete the companion, and can manage other plugins', async () => {
    expect(outcome(await setStatus(PLUGIN, 'inactive'))).toEqual(PROTECTED);
    expect((await site.rest('admin', `/wp/v2/plugins/${PLUGIN}`, { method: 'DELETE' })).status).toBe(400);
    expect(await isActive()).toBe(true);
    expect((await setStatus('hello', 'active')).body.status).toBe('active');
    expect((await setStatus('hello', 'inactive')).body.status).toBe('inactive');
  });

  it('does not reach the toggles through the settings', async () => {
    await setToggles(site, { groups: ['forms'] });
    const { body } = await site.rest('admin', '/wp/v2/settings', { body: { [OPTION]: { groups: [] } } });
    expect(body).toHaveProperty('title');
    expect(body).not.toHaveProperty(OPTION);
    expect((await catalog(site, 'admin')).toggles.groups).toEqual(['forms']);
  });

  it.each([
    ['deactivate_plugins', [`${PLUGIN}.php`, true]],
    ['uninstall_plugin', [`${PLUGIN}.php`]],
    ['update_option', [OPTION, []]],
    ['delete_option', [OPTION]],
  ])('is stopped when another ability calls %s', async (name, args) => {
    await setToggles(site, { groups: ['forms'] });
    const answer = await run(site, 'admin', 'lab/call-function', { function: name, arguments: args });
    expect(outcome(answer)).toEqual(PROTECTED);
    expect((await catalog(site, 'admin')).toggles.groups).toEqual(['forms']);
  });
});
