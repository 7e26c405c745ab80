import { describe, expect, it, onTestFinished } from 'vitest';
import { scratchDir } from '../support/lifetime.js';
import { proxyTo } from '../support/proxy.js';
import { BOTH_WAYS, connectWriter, paragraph, php, useWorkshop } from './support.js';

const IFRAME = '<iframe src="https://example.com/map"></iframe>';
const edit = (find: string, replace: string) => ({ edits: [{ find, replace }] });

describe.each(BOTH_WAYS)('%s', (_, companion) => {
  const { site, agents, seed, row, visit } = useWorkshop({ companion });
  const contentOf = async (id: number) => (await row(id)).post_content;

  describe.each(['admin', 'author'] as const)('as %s', (user) => {
    it('keeps both of two edits that are made at once, also by two servers that share a store', async () => {
      const settings = { stateDir: scratchDir() };
      const [one, other] = [
        await connectWriter({ site, user, settings }),
        await connectWriter({ site, user, settings }),
      ];
      onTestFinished(async () => void (await Promise.all([one.close(), other.close()])));
      const id = await seed({ post_content: 'alpha beta gamma' });
      await Promise.all([
        one.must('update-content', { id, ...edit('alpha', 'A') }),
        one.must('update-content', { id, ...edit('beta', 'B') }),
        other.must('update-content', { id, ...edit('gamma', 'C') }),
      ]);
      expect(await contentOf(id)).toBe('A B C');
    });

    it('sees a save that was made in the same second as its read', async () => {
      const { must, refused } = agents[user];
      const id = await seed({ post_content: 'First.' });
      const { modified } = await must('get-content', { id });
      await site.php(
        `global $wpdb; $wpdb->update( $wpdb->posts, [ 'post_content' => 'Theirs.' ], [ 'ID' => ${id} ] );`,
      );
      expect(
        (await refused('update-content', { id, content: 'Mine.', expected_modified: modified })).code,
      ).toBe('edit_conflict');
      expect(await contentOf(id)).toBe('Theirs.');
      const reread = await must('get-content', { id });
      await must('update-content', { id, content: 'Mine.', expected_modified: reread.modified });
    });

    it('refuses the first part of a long text as the whole of it', async () => {
      const whole = Array.from({ length: 600 }, (_, at) =>
        paragraph(`Sentence number ${at} of a long guide to bread.`),
      ).join('\n\n');
      const id = await seed({ post_content: whole });
      const { content } = await agents[user].must('get-content', { id });
      expect(content.length).toBeLessThan(whole.length);
      for (const part of [content, content.slice(0, content.lastIndexOf('\n\n'))])
        expect((await agents[user].refused('update-content', { id, content: part })).code).toBe(
          'content_cut',
        );
      expect(await contentOf(id)).toBe(whole);
    });

    it('raises no alarm over markup that WordPress only spells in another way', async () => {
      const id = await seed({ post_content: '<p style="color: red;">One<br/>two & three</p>' });
      expect((await agents[user].must('update-content', { id, ...edit('One', 'Uno') })).note).toBeUndefined();
      expect(await contentOf(id)).toContain('Uno');
    });

    it.runIf(companion)('keeps the bytes of blocks that it does not touch', async () => {
      const content = '<!-- wp:paragraph {"style":{"color":{}}} -->\n<p>Old</p>\n<!-- /wp:paragraph -->';
      const id = await seed({ post_content: content });
      await agents[user].must('update-content', { id, ...edit('Old', 'New') });
      expect(await contentOf(id)).toBe(content.replace('Old', 'New'));
    });

    it('refuses an edit that breaks a block, and allows one beside a block that was broken already', async () => {
      const faq = '<!-- wp:x/faq {"q":"Open at nine","id":7} /-->';
      const id = await seed({ post_content: `${faq}\n${paragraph('Hello')}\n<!-- /wp:quote -->` });
      for (const change of [edit('nine', '"ten"'), edit('<!-- /wp:paragraph -->', '')])
        expect((await agents[user].refused('update-content', { id, ...change })).message).toMatch(
          /Nothing was changed/,
        );
      await agents[user].must('update-content', { id, ...edit('Hello', 'Welcome') });
      expect(await contentOf(id)).toContain(faq);
    });

    it('takes a string for the name of a tag, and wipes nothing', async () => {
      const id = await seed({ tags_input: ['Bread'] });
      expect((await agents[user].refused('update-content', { id, tags: ['2026'] })).code).toBe(
        'term_not_found',
      );
      expect((await agents[user].must('get-content', { id })).tags).toHaveLength(1);
    });

    it('takes a post offline only when asked, and says so', async () => {
      const { must, refused } = agents[user];
      const id = await seed({ post_content: 'Live' });
      await refused('update-content', { id, date: '2099-01-01T10:00:00' });
      expect((await visit(`?p=${id}`)).status).toBe(200);
      expect(
        (await must('update-content', { id, status: 'pending', ...edit('Live', 'Proposed') })).note,
      ).toMatch(/offline/);
    });

    it('publishes a scheduled post now', async () => {
      const id = await seed({ post_status: 'future', post_date: '2099-01-01 10:00:00' });
      expect((await agents[user].must('update-content', { id, status: 'publish' })).status).toBe('publish');
      expect((await visit(`?p=${id}`)).status).toBe(200);
    });

    it('leaves nothing behind when a custom field is refused', async () => {
      const title = `Priced by ${user}`;
      await agents[user].refused('create-content', { title, status: 'publish', meta: { price: 'cheap' } });
      expect(
        await site.php(`return get_posts( [ 'title' => '${title}', 'post_status' => 'any' ] );`),
      ).toEqual([]);
      const id = await seed({ post_status: 'draft' });
      await agents[user].refused('update-content', {
        id,
        title,
        status: 'publish',
        meta: { price: 'cheap' },
      });
      expect(await row(id)).toMatchObject({ post_title: 'A post', post_status: 'draft' });
    });

    it('goes one revision further back each time, with the footnotes', async () => {
      const { must } = agents[user];
      const notes = (text: string) => ({ footnotes: JSON.stringify([{ id: 'a', content: text }]) });
      const { id, modified } = await must('create-content', {
        title: 'T',
        content: 'one',
        meta: notes('first'),
      });
      await must('update-content', {
        id,
        content: 'two',
        meta: notes('second'),
        expected_modified: modified,
      });
      await must('update-content', { id, content: 'three', meta: notes('third') });
      for (const [content, note] of [
        ['two', 'second'],
        ['one', 'first'],
      ]) {
        await must('restore-revision', { id });
        expect(await must('get-content', { id })).toMatchObject({ content, meta: notes(note) });
      }
    });

    it('restores a post with its comments and a ware with its variants, or says where a person can', async () => {
      const { run, must } = agents[user];
      const [plain, commented, ware] = [await seed(), await seed(), await seed({ post_type: 'ware' })];
      const variant = await seed({ post_type: 'variant', post_parent: ware });
      const comment = await site.php(
        `return wp_insert_comment( [ 'comment_post_ID' => ${commented}, 'comment_content' => 'Hi' ] );`,
      );
      expect((await must('delete-content', { id: plain })).note).toBeUndefined();
      await must('update-content', { id: plain, status: 'publish' });
      for (const id of [commented, ware]) {
        const { note } = await must('delete-content', { id });
        const { error } = await run('wp/update-content', { id, status: 'publish' });
        if (companion) expect([note, error]).toEqual([undefined, undefined]);
        else
          for (const text of [note, error.hint])
            expect(text).toContain('/wp-admin/edit.php?post_status=trash');
        expect((await row(id)).post_status).toBe(companion ? 'publish' : 'trash');
      }
      expect(
        await site.php(
          `return [ get_comment( ${comment} )->comment_approved, get_post_status( ${variant} ) ];`,
        ),
      ).toEqual(companion ? ['1', 'draft'] : ['post-trashed', 'trash']);
    });

    it('says when visitors will not see an edit', async () => {
      const id = await seed({
        post_content: 'Open at nine',
        meta_input: { _builder_html: '<h1>Open at nine</h1>' },
      });
      expect((await agents[user].must('update-content', { id, ...edit('nine', 'ten') })).note).toMatch(
        /Visitors do not see/,
      );
    });

    it.runIf(companion)('does not save over someone who has the post open', async () => {
      const id = await seed({
        meta_input: { _edit_lock: `${Math.floor(Date.now() / 1000)}:${site.users.editor.id}` },
      });
      for (const change of [{ title: 'Mine' }, { slug: 'mine' }])
        expect(await agents[user].refused('update-content', { id, ...change })).toMatchObject({
          code: 'post_locked',
          message: expect.stringContaining('editor has'),
        });
    });

    it("keeps a commenter's address and browser, or says that it cannot", async () => {
      const origin = { comment_author_IP: '203.0.113.9', comment_agent: 'Their browser' };
      const id = await site.php(
        `return wp_insert_comment( ${php({ comment_post_ID: await seed(), comment_content: '<a href="https://example.com" rel="nofollow ugc">Hi</a>', ...origin })} );`,
      );
      const { note } = await agents[user].must('moderate-comment', { id, status: 'spam' });
      if (user === 'author' && !companion) expect(note).toMatch(/IP address/);
      else
        expect(await site.php(`return get_comment( ${id} );`)).toMatchObject({
          ...origin,
          comment_approved: 'spam',
        });
    });
  });

  it("refuses any save from which the author's filter would strip an embed, and lets the administrator make it", async () => {
    const content = `${paragraph('Find us')}\n${IFRAME}`;
    const id = await seed({ post_content: content });
    for (const change of [
      { comment_status: 'closed' },
      edit('Find', 'Visit'),
      { slug: 'map' },
      { status: 'draft' },
    ])
      expect((await agents.author.refused('update-content', { id, ...change })).message).toContain(
        '<iframe>',
      );
    expect((await agents.author.refused('delete-content', { id })).message).toContain('<iframe>');
    expect((await agents.author.refused('create-content', { title: 'T', content })).code).toBe(
      'content_would_be_lost',
    );
    expect(await contentOf(id)).toBe(content);
    await agents.admin.must('update-content', { id, ...edit('Find', 'Visit') });
    expect(await contentOf(id)).toContain(IFRAME);
    expect(
      await site.php(`return array_column( wp_get_post_revisions( ${id} ), 'post_content' );`),
    ).toContain(content);
  });

  it('keeps the home page online, and a password on its post', async () => {
    const { must, refused } = agents.admin;
    const [home, draft] = [
      await seed({ post_type: 'page' }),
      await seed({ post_type: 'page', post_status: 'draft' }),
    ];
    for (const page_on_front of [draft, 99999])
      await refused('update-settings', { show_on_front: 'page', page_on_front });
    await must('update-settings', { show_on_front: 'page', page_on_front: home });
    expect((await refused('update-content', { id: home, status: 'draft' })).code).toBe('home_page_needed');
    expect((await visit('')).status).toBe(200);
    await refused('update-content', { id: await seed({ post_password: 'open sesame' }), status: 'private' });
  });

  it('edits a page of an unnamed type in few requests that wait on each other, and reads no rendered text', async () => {
    let [rounds, open] = [0, 0];
    const targets: string[] = [];
    const proxy = await proxyTo(site.url, async ({ request, target, forward, response }) => {
      targets.push(target);
      // The look at the page as a visitor is counted in test/visitors.
      if (open++ === 0 && request.headers.authorization) rounds++;
      const [answer] = await Promise.all([forward(), new Promise((resolve) => setTimeout(resolve, 300))]);
      open--;
      response.writeHead(answer.status, answer.headers).end(answer.body);
    });
    const id = await seed({ post_type: 'page', post_content: 'one' });
    const agent = await connectWriter({ site, url: proxy.url });
    onTestFinished(agent.close);
    const roundsFor = async (name: string, input: object) => {
      await agent.adapter.session().view();
      [rounds, targets.length] = [0, 0];
      await agent.must(name, { id, ...input });
      return rounds;
    };
    expect(await roundsFor('update-content', edit('one', 'two'))).toBe(2);
    expect(await roundsFor('update-content', { title: 'New' })).toBe(2);
    expect(await roundsFor('get-content', {})).toBe(1);
    expect(targets.join()).toMatch(/content\.raw/);
    expect(targets.join()).not.toMatch(/rendered|[=,]content[,&]/);
  });
});
