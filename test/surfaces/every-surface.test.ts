import { describe, expect, it } from 'vitest';
import { agentFor, runsOn, useSite } from '../support/lifetime.js';
import { runBy, WAYS } from '../support/ways.js';

const site = useSite();

describe.each(Object.entries(WAYS))('%s', (label, way) => {
  const connect = (settings = {}, more = {}) =>
    agentFor({ site, settings: { ...way.settings, ...settings }, ...more });

  it('drafts a post, reads it back, and trashes it once confirmed', async () => {
    const agent = await connect({ groups: 'wp-content' });
    const title = `By ${label}`;
    const created = await runBy(way, agent, { name: 'wp/create-content', effect: 'write', input: { title } });
    const input = { id: created.result.id };
    const read = await runBy(way, agent, { name: 'wp/get-content', effect: 'read', input });
    expect(read.result).toMatchObject({ title, status: 'draft' });

    const status = async () => (await site.rest('admin', `/wp/v2/posts/${input.id}`)).body.status;
    const trash = { name: 'wp/delete-content', effect: 'destructive' as const, input };
    const { error } = await runBy(way, agent, trash);
    expect([error.code, await status()]).toEqual(['confirmation_required', 'draft']);
    await runBy(way, agent, { ...trash, _confirm: error.confirm });
    expect(await status()).toBe('trash');
  });

  it('neither lists nor runs what is hidden', async () => {
    const agent = await connect({ namespace: 'services', exclude: 'services/create-service' });
    site.clearRequests();
    const wish = {
      name: 'services/create-service',
      effect: 'write' as const,
      input: { name: 'x', price: 1 },
    };
    expect((await runBy(way, agent, wish)).isError).toBe(true);
    expect(runsOn(site)).toEqual([]);
    const lists = [await agent.client.listTools(), await agent.client.listResources()];
    expect(JSON.stringify(lists)).not.toContain('create');
  });

  it('lists tools with only the fields of the specification, under safe names', async () => {
    const { tools } = await (await connect()).client.listTools();
    for (const { name, title, description, inputSchema, annotations, _meta, ...others } of tools) {
      expect(name).toMatch(/^[a-zA-Z][\w-]{0,47}$/);
      expect([inputSchema.type, others]).toEqual(['object', {}]);
    }
    expect(new Set(tools.map(({ name }) => name)).size).toBe(tools.length);
  });

  it('offers resources, prompts and completion, under the same policy', async () => {
    const { client } = await connect();
    expect((await client.readResource({ uri: 'studio://house-rules' })).contents).toEqual([
      { uri: 'studio://house-rules', text: '<p>No flash.</p>', mimeType: 'text/html', _meta: { k: 1 } },
    ]);
    const [{ name }] = (await client.listPrompts()).prompts;
    const reminder = { name, arguments: { customer: 'the bakery' } };
    expect((await client.getPrompt(reminder)).messages[0].content.text).toBe(
      'Write a reminder to the bakery.',
    );
    const card = { uri: 'wp-abilities://abilities/forms/list-forms' };
    expect((await client.readResource(card)).contents[0].text).toContain('contact forms');
    const [{ uriTemplate }] = (await client.listResourceTemplates()).resourceTemplates;
    const typing = {
      ref: { type: 'ref/resource', uri: uriTemplate },
      argument: { name: /\{\+?(\w+)\}/.exec(uriTemplate)[1], value: 'forms/list-f' },
    };
    expect((await client.complete(typing)).completion.values).toEqual(['forms/list-forms']);

    const narrow = (await connect({ namespace: 'services' })).client;
    site.clearRequests();
    await expect(narrow.readResource({ uri: 'studio://house-rules' })).rejects.toThrow();
    await expect(narrow.readResource(card)).rejects.toThrow();
    await expect(narrow.getPrompt(reminder)).rejects.toThrow();
    expect((await narrow.complete(typing)).completion.values).toEqual([]);
    expect(runsOn(site)).toEqual([]);
  });
});
