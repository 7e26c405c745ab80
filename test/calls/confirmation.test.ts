import { afterEach, describe, expect, it, vi } from 'vitest';
import { envFor } from '../support/agent.js';
import { cli, cliEnv } from '../support/cli.js';
import { agentFor, runsOn, scratchDir, useSite } from '../support/lifetime.js';

const site = useSite();
const NAME = 'lab/destructive-count';
const attempt = (agent, more = {}) =>
  agent.call('run_destructive_ability', { name: NAME, input: { id: 1 }, ...more });
afterEach(() => {
  vi.useRealTimers();
  site.clearRequests();
});

describe('a _confirm value', () => {
  it('works once, even when sent several times at once', async () => {
    const agent = await agentFor({ site });
    const { confirm } = (await attempt(agent)).error;
    expect(runsOn(site)).toEqual([]);
    const answers = await Promise.all([1, 2, 3, 4].map(() => attempt(agent, { _confirm: confirm })));
    expect(answers.filter(({ isError }) => !isError)).toHaveLength(1);
    expect(runsOn(site)).toEqual([NAME]);
  });

  it('is bound to the caller, the ability and the input', async () => {
    const settings = { stateDir: scratchDir() };
    const [agent, other] = [
      await agentFor({ site, settings }),
      await agentFor({ site, settings, user: 'editor' }),
    ];
    const _confirm = (await attempt(agent)).error.confirm;
    const misuses = [
      await attempt(other, { _confirm }),
      await attempt(agent, { _confirm, input: { id: 2 } }),
      await attempt(agent, { _confirm, name: 'services/delete-service' }),
    ];
    expect(misuses.map(({ error }) => error.code)).toEqual(Array(3).fill('confirmation_required'));
    expect(runsOn(site)).toEqual([]);
    expect((await attempt(agent, { input: { id: '1', _confirm } })).isError).toBe(false);
  });

  it('expires', async () => {
    const agent = await agentFor({ site });
    const _confirm = (await attempt(agent)).error.confirm;
    vi.setSystemTime(Date.now() + 11 * 60_000);
    expect((await attempt(agent, { _confirm })).error.code).toBe('confirmation_required');
  });
});

describe('with --require-human', () => {
  async function supervised() {
    const stateDir = scratchDir();
    const agent = await agentFor({ site, settings: { stateDir, requireHuman: true } });
    const approve = (...args) => cli(['approve', ...args], cliEnv(stateDir, envFor(site)));
    return { agent, approve, stateDir };
  }

  it('nothing that the model sends approves a call', async () => {
    const { agent, stateDir } = await supervised();
    const { error } = await attempt(agent);
    expect(error.confirm).toBeUndefined();
    const fromLaxServer = (await attempt(await agentFor({ site, settings: { stateDir } }))).error.confirm;
    for (const _confirm of [error.approval, fromLaxServer, 'true']) {
      expect((await attempt(agent, { _confirm })).error.code).toBe('confirmation_required');
    }
    expect(runsOn(site)).toEqual([]);
  });

  it('a person approves one call at a terminal, or refuses it', async () => {
    const { agent, approve } = await supervised();
    const { approval } = (await attempt(agent)).error;
    expect((await approve()).stdout).toMatch(/"id": 1/);
    expect((await attempt(agent)).isError, 'listing decides nothing').toBe(true);
    await approve(approval);
    expect((await attempt(agent, { input: { id: 2 } })).error.code).toBe('confirmation_required');
    expect((await attempt(agent)).isError).toBe(false);

    expect((await attempt(agent)).error.approval).toBe(approval);
    await approve(approval, '--refuse');
    expect((await attempt(agent)).error.code).toBe('confirmation_declined');
    expect(runsOn(site)).toEqual([NAME]);
  });

  it('an approval lapses when a person edits the post, and the next one shows their edit', async () => {
    const stateDir = scratchDir();
    const agent = await agentFor({ site, settings: { stateDir, profile: 'supervised' } });
    const approve = (...args) => cli(['approve', ...args], cliEnv(stateDir, envFor(site)));
    const { id } = (await site.rest('admin', '/wp/v2/posts', { body: { title: 'T', content: 'first' } }))
      .body;
    const update = () => agent.run('wp/update-content', { id, content: 'by the agent' });
    const { approval } = (await update()).error;
    await site.rest('admin', `/wp/v2/posts/${id}`, { body: { content: 'by a person' } });
    await approve(approval);

    expect((await update()).error.message).toContain('lapsed');
    expect((await site.rest('admin', `/wp/v2/posts/${id}`)).body.content.rendered).toContain('by a person');
    expect((await approve()).stdout).toContain('-by a person');
  });

  it('names the target by title and link, and asks again if it is edited while the question is open', async () => {
    const { id, link } = (
      await site.rest('admin', '/wp/v2/pages', { body: { title: 'Prices', status: 'publish' } })
    ).body;
    const questions = [];
    const person = async (message) => {
      if (questions.push(message) > 1) return 'decline';
      await site.rest('admin', `/wp/v2/pages/${id}`, { body: { title: 'New prices' } });
      return 'accept';
    };
    const agent = await agentFor({ site, settings: { requireHuman: true }, person });
    expect((await agent.run('wp/delete-content', { id, force: true })).error.code).toBe(
      'confirmation_declined',
    );
    expect(questions).toEqual([
      expect.stringContaining(`delete page ${id} "Prices" ${link}`),
      expect.stringContaining('"New prices"'),
    ]);
    expect((await site.rest('admin', `/wp/v2/pages/${id}`)).status).toBe(200);
  });

  it('holds even with --confirm none', async () => {
    const agent = await agentFor({ site, settings: { requireHuman: true, confirm: 'none' } });
    expect((await attempt(agent)).error.code).toBe('confirmation_required');
  });

  it.each(['Plain text', '-----BEGIN PRIVATE KEY-----Hidden text', '{"password":"Hidden text"}'])(
    'shows the person %j, however much it looks like a secret',
    async (content) => {
      const agent = await agentFor({ site, settings: { profile: 'supervised' } });
      await agent.run('wp/create-content', { title: 'T', slug: 'secret-santa', content });
      expect(await agent.adapter.services.approvals.pending()).toMatchObject([{ input: { content } }]);
    },
  );

  it('shows a content update as a diff, and hidden characters as escapes', async () => {
    const { body: post } = await site.rest('admin', '/wp/v2/posts', {
      body: { title: 'T', content: 'one\ntwo\nthree' },
    });
    let shown = '';
    const person = (message) => {
      shown = message;
      return 'decline' as const;
    };
    const agent = await agentFor({ site, settings: { profile: 'supervised' }, person });
    await agent.run('wp/update-content', { id: post.id, edits: [{ find: 'two', replace: 'six\u202e' }] });
    expect(shown).toMatch(/ one\n-two\n\+six\S+\n three/);
    expect(shown).not.toContain('\u202e');
  });
});

describe('the first three lines of a question', () => {
  async function ask(name: string, input: unknown, more = {}) {
    let lines: string[] = [];
    const person = (message: string) => {
      lines = message.split('\n');
      return 'decline';
    };
    await (await agentFor({ site, settings: { profile: 'supervised' }, person })).run(name, input, more);
    return lines;
  }

  it('say what, how many, what is lost and that there is no undo, and the whole is short', async () => {
    const ids = await site.php<number[]>(
      `return array_map(fn ($n) => wp_insert_post(['post_title' => "Loaf $n", 'post_content' => 'Rye']), range(1, 12));`,
    );
    const lines = await ask('wp/delete-content', undefined, {
      inputs: ids.map((id) => ({ id, force: true })),
    });
    expect(lines.slice(0, 3)).toEqual([
      'Delete 12 posts: "Loaf 1", "Loaf 2" and 10 more',
      expect.stringContaining('does not go to the trash'),
      expect.stringMatching(/^It cannot be undone/),
    ]);
    expect(lines.length).toBeLessThan(20);
    expect(lines.at(-1)).toContain('wp-abilities approve');
  });

  it('name the new values, and a change deep in a long text is shown', async () => {
    const content = `${'Fresh bread. '.repeat(300)}Call 0100.`;
    const { id } = (await site.rest('admin', '/wp/v2/posts', { body: { title: 'Shop', content } })).body;
    const lines = await ask('wp/update-content', {
      id,
      slug: 'store',
      edits: [{ find: '0100', replace: '0199' }],
    });
    expect(lines.slice(0, 3)).toEqual([
      `Update post ${id} "Shop"`,
      expect.stringContaining('slug: "store"'),
      'It can be undone.',
    ]);
    expect(lines.join('\n')).toMatch(/^\+.*Call 0199/m);
    expect(lines.join('\n').length).toBeLessThan(1000);
  });

  it("give the main values of a plugin's ability", async () => {
    expect((await ask(NAME, { id: 41 })).slice(0, 3)).toEqual([
      expect.stringContaining('id: 41'),
      expect.stringContaining('does not say'),
      'It cannot be undone.',
    ]);
  });
});
