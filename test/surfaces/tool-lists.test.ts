import { describe, expect, it } from 'vitest';
import { planFacades } from '../../src/surfaces/facades/plan.js';
import { catalogFile, definition } from '../support/definitions.js';
import { facadeSaving } from '../support/facade-saving.js';
import { agentFor, useSite } from '../support/lifetime.js';
import { sharedDir, shopFiles } from '../support/shared.js';

const site = useSite();
const toolsOf = async ({ client }) => (await client.listTools(undefined, { cacheMode: 'bypass' })).tools;
const namesOf = async (agent) => (await toolsOf(agent)).map(({ name }) => name);
function countChanges({ client }) {
  const seen = { changes: 0 };
  client.setNotificationHandler('notifications/tools/list_changed', () => void seen.changes++);
  return seen;
}

describe('direct', () => {
  it('announces an ability that appears on the site', async () => {
    const agent = await agentFor({ site, settings: { surface: 'direct' } });
    const seen = countChanges(agent);
    expect(await namesOf(agent)).not.toContain('lab__late');
    await agent.call('lab__enable-late', { on: true });
    await expect.poll(() => seen.changes, { timeout: 20_000 }).toBe(1);
    expect(await namesOf(agent)).toContain('lab__late');
  });

  it('shortens long names without collisions, and runs them', async () => {
    const agent = await agentFor({ site, settings: { surface: 'direct', maxNameLength: 20 } });
    const tools = await toolsOf(agent);
    expect(new Set(tools.map(({ name }) => name)).size).toBe(tools.length);
    const long = tools.find(({ _meta }) => JSON.stringify(_meta ?? '').includes('lab/list-overdue-renewal'));
    expect(long.name.length).toBeLessThanOrEqual(20);
    expect((await agent.call(long.name)).result).toEqual({ ok: true });
  });

  it("pages a large list, leaves out what cannot be compiled, and warns of clients' limits", async () => {
    const tooDeep = JSON.parse(`${'{"type":"array","items":'.repeat(500)}{}${'}'.repeat(500)}`);
    const abilities = Array.from({ length: 700 }, (_, at) => definition(`t/a${at}`));
    const catalog = [catalogFile([...abilities, definition('t/deep', 'read', { input_schema: tooDeep })])];
    const agent = await agentFor({ settings: { surface: 'direct', catalog } });
    expect((await agent.client.request({ method: 'tools/list' })).nextCursor).toBeDefined();
    expect((await namesOf(agent)).filter((name) => name.startsWith('t__'))).toHaveLength(700);
    expect(agent.warnings.join('\n')).toMatch(/past the limit of Cursor/);
  });
});

describe('toolsets', () => {
  const connect = (settings = {}) => agentFor({ site, settings: { surface: 'toolsets', ...settings } });
  const attached = async (agent) => (await namesOf(agent)).filter((name) => name.includes('__'));

  it('attaches and detaches a toolset, whose signatures are in the result too', async () => {
    const agent = await connect();
    const seen = countChanges(agent);
    expect(await attached(agent)).toEqual([]);
    expect((await agent.call('list_toolsets')).text).toContain('services');
    expect((await agent.call('get_toolset_tools', { toolset: 'services' })).text).toContain(
      'services/get-service',
    );
    expect((await agent.call('enable_toolset', { toolset: 'services' })).text).toContain('id: integer');
    expect((await agent.call('services__get-service', { id: 1 })).result.id).toBe(1);
    expect(seen.changes).toBe(1);
    await agent.call('disable_toolset', { toolset: 'services' });
    expect(await attached(agent)).toEqual([]);
  });

  it('attaches the best few for a task, within the cap, and keeps them when nothing fits', async () => {
    const agent = await connect({ maxTools: 4 });
    await agent.call('enable_toolset', { toolset: 'lab' });
    expect((await attached(agent)).length).toBeLessThanOrEqual(4);
    await agent.call('set_context', { task: 'reschedule a booking' });
    const chosen = await attached(agent);
    expect(chosen).toContain('bookings__reschedule-booking');
    expect(chosen.length).toBeLessThanOrEqual(4);
    await agent.call('set_context', { task: 'zzyzx qwv' });
    expect(await attached(agent)).toEqual(chosen);
  });

  it('follows recent calls only when asked to', async () => {
    for (const passiveContext of [false, true]) {
      const agent = await connect({ passiveContext });
      await agent.run('forms/list-forms');
      expect((await attached(agent)).some((name) => name.startsWith('forms__'))).toBe(passiveContext);
    }
  });
});

describe('mcp-adapter', () => {
  it("answers in the official adapter's shapes", async () => {
    const agent = await agentFor({
      site,
      settings: { surface: 'mcp-adapter', include: 'services/get-service' },
    });
    const about = {
      name: 'services/get-service',
      label: expect.any(String),
      description: 'Gets one service by its ID.',
    };
    const ability_name = about.name;
    expect((await agent.call('mcp-adapter-discover-abilities')).body).toEqual({ abilities: [about] });
    expect((await agent.call('mcp-adapter-get-ability-info', { ability_name })).body).toMatchObject({
      ...about,
      input_schema: { required: ['id'] },
    });
    const ran = await agent.call('mcp-adapter-execute-ability', { ability_name, parameters: '{"id":1}' });
    expect(ran.body).toMatchObject({ success: true, data: { id: 1 } });
  });
});

describe.skipIf(!sharedDir)('facades over the shop', () => {
  it('cut the tokens of direct by at least 75%', async () => {
    const { covered, facades, direct } = await facadeSaving(shopFiles());
    expect(covered).toBeGreaterThan(100);
    expect(facades / direct).toBeLessThanOrEqual(0.25);
  });

  it('lead each action to its own ability, of their own effect', async () => {
    const agent = await agentFor({ settings: { surface: 'facades', catalog: shopFiles() } });
    const planned = planFacades((await agent.adapter.session().view()).abilities, {}, 28);
    const tools = (await toolsOf(agent)).slice(6);
    expect(tools).toHaveLength(planned.length);
    for (const [at, { effect, actions }] of planned.entries()) {
      for (const { resource, action, ability } of actions) {
        // Offline, each call ends in an error that names the ability which it reached.
        const { text } = await agent.call(tools[at].name, { resource, action });
        expect(text).toContain(`${ability.name} `);
        expect(ability.effect).toBe(effect);
      }
    }
  });
});
