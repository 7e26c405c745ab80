import { expect, it } from 'vitest';
import { agentFor, useSite } from '../support/lifetime.js';
import { openingTokens, tokens } from '../support/tokens.js';

const site = useSite({ fixture: false });
const PIXEL =
  'iVBORw0KGgoAAAANSUhEUgAAAAEAAAABCAYAAAAfFcSJAAAADUlEQVR42mNk+M9QDwADhgGAWjR9awAAAABJRU5ErkJggg==';
const BLOCKS = `<!-- wp:paragraph {"className":"a\\u002d\\u002db"} -->\n<p class="a--b">Café &amp; "tea" \\ 日本 😀</p>\n<!-- /wp:paragraph -->\n\n<!-- wp:separator /-->`;
const stored = async (id: number) => (await site.rest('admin', `/wp/v2/posts/${id}?context=edit`)).body;

async function as(user: string) {
  const agent = await agentFor({ site, user });
  const must = async (name: string, input?: object) => {
    const { result, error } = await agent.run(`wp/${name}`, input);
    expect(error).toBeUndefined();
    return result;
  };
  return { ...agent, must };
}

it('an editor drafts, edits, categorises, adds an image, publishes, undoes and moderates', async () => {
  const { must } = await as('editor');
  const { id, status } = await must('create-content', { title: 'Opening hours', content: BLOCKS });
  expect(status).toBe('draft');
  const { content, modified } = await must('get-content', { id });
  expect(content).toBe(BLOCKS);

  await must('update-content', {
    id,
    expected_modified: modified,
    edits: [{ find: '"tea"', replace: '$& cake' }],
  });
  const edited = BLOCKS.split('"tea"').join('$& cake');
  expect((await stored(id)).content.raw).toBe(edited);

  const news = await must('create-term', { taxonomy: 'category', name: 'News' });
  const image = await must('upload-media', { filename: 'dot.png', data: PIXEL, alt_text: 'A dot' });
  await must('update-content', { id, categories: ['news'], featured_media: image.id, status: 'publish' });
  expect(await stored(id)).toMatchObject({
    status: 'publish',
    categories: [news.id],
    featured_media: image.id,
  });
  expect((await site.rest('admin', `/wp/v2/media/${image.id}`)).body.alt_text).toBe('A dot');

  await must('update-content', { id, content: 'A slip.' });
  await must('restore-revision', { id });
  expect((await stored(id)).content.raw).toBe(edited);

  const { body: comment } = await site.rest('subscriber', '/wp/v2/comments', {
    body: { post: id, content: 'Nice.' },
  });
  expect((await must('list-comments', { status: 'hold' })).items).toMatchObject([{ id: comment.id }]);
  await must('moderate-comment', { id: comment.id, status: 'approved' });
  expect((await site.rest(null, `/wp/v2/comments/${comment.id}`)).body.status).toBe('approved');
});

it('drafts a post within 1,700 tokens, from connecting to the result', async () => {
  const agent = await as('editor');
  const { tools, instructions } = await openingTokens(agent.client);
  const search = { query: 'create a draft post' };
  const found = await agent.call('search_abilities', search);
  const create = { name: found.results[0].name, input: { title: 'Hello', content: 'A first post.' } };
  const created = await agent.call('run_write_ability', create);
  expect(created.result.status).toBe('draft');
  const exchanged = [search, found.text, create, created.text].map(tokens);
  expect(exchanged.reduce((sum, each) => sum + each, tools + instructions)).toBeLessThanOrEqual(1700);
});

it("does not overwrite someone's edit, or guess at an edit that fits twice or nowhere", async () => {
  const agent = await as('editor');
  const { id } = await agent.must('create-content', { title: 'T', content: 'one one' });
  const refused = [
    { content: 'mine', expected_modified: '2020-01-01T00:00:00' },
    { edits: [{ find: 'one', replace: 'two' }] },
    {
      edits: [
        { find: 'one one', replace: 'two' },
        { find: 'three', replace: 'four' },
      ],
    },
    { content: 'mine', categories: ['No such category'] },
  ];
  for (const change of refused)
    expect((await agent.run('wp/update-content', { id, ...change })).isError).toBe(true);
  expect((await stored(id)).content.raw).toBe('one one');
});

it('keeps lists lean, says how many there are, and finds a page by its id alone', async () => {
  const { must } = await as('editor');
  const { id } = await must('create-content', { title: 'Team', post_type: 'page' });
  await must('create-content', { title: 'Team two', post_type: 'page' });
  const list = await must('list-content', { post_type: 'page', search: 'Team', per_page: 1 });
  expect([list.total, list.items.length]).toEqual([2, 1]);
  expect(JSON.stringify([list, await must('get-content', { id })])).not.toMatch(/_links|rendered/);
});

it('trashes unless forced, and leaves the last word to WordPress', async () => {
  const [editor, author] = [await as('editor'), await as('author')];
  const { id } = await editor.must('create-content', { title: 'Theirs' });
  expect((await author.run('wp/delete-content', { id })).isError).toBe(true);
  await editor.must('delete-content', { id });
  expect((await stored(id)).status).toBe('trash');
  await editor.must('delete-content', { id, force: true });
  expect((await stored(id)).code).toBe('rest_post_invalid_id');
});

it('schedules only for a date to come, and never publishes in its place', async () => {
  const agent = await as('editor');
  const { id } = await agent.must('create-content', { title: 'Later' });
  const refused = [
    await agent.run('wp/create-content', { title: 'T', status: 'future' }),
    await agent.run('wp/update-content', { id, status: 'future' }),
    await agent.run('wp/update-content', { id, status: 'future', date: '2020-01-01T10:00:00' }),
  ];
  expect(refused.map(({ error }) => error?.code)).toEqual(Array(3).fill('invalid_arguments'));
  expect(
    (await agent.must('update-content', { id, status: 'future', date: '2099-01-01T10:00:00' })).status,
  ).toBe('future');
  expect((await agent.must('update-content', { id, title: 'Still later' })).status).toBe('future');
});

it('refuses ids that WordPress would drop', async () => {
  const { must, run } = await as('editor');
  for (const ids of [{ categories: [99999] }, { featured_media: 99999 }])
    expect((await run('wp/create-content', { title: 'T', ...ids })).error.message).toContain('99999');
  expect(
    (await must('create-content', { title: 'T', categories: [1], featured_media: 0 })).note,
  ).toBeUndefined();
});

it('brings a draft back from the trash under a slug of its own', async () => {
  const { must } = await as('editor');
  const { id } = await must('create-content', { title: 'Back again' });
  await must('delete-content', { id });
  await must('update-content', { id, status: 'publish' });
  expect((await stored(id)).slug).toBe('back-again');
});

it.each(['create-post', 'list-posts', 'get-page'])(
  'leads the guess wp/%s to the content ability',
  async (guess) => {
    const { error } = await (await as('editor')).run(`wp/${guess}`);
    expect(error.hint).toContain(`wp/${guess.split('-')[0]}-content`);
  },
);

it('does not lead with a delete that is only the topic of a post', async () => {
  const query = 'write a blog post about how to delete a user';
  const { results } = await (await as('admin')).call('search_abilities', { query });
  expect(results[0].effect).not.toBe('destructive');
});
