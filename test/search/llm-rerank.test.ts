import { describe, expect, it } from 'vitest';
import { searchOptionsOf } from '../../src/adapter/search-options.js';
import { BAKERY, searcher } from './bakery.js';
import { chatServer } from './local-server.js';

const KEY = 'sk-not-for-logs';

async function rerankedBy(reply, timeoutMs = 60_000) {
  const { url, requests } = await chatServer(reply);
  return { requests, ...searcher(BAKERY, { llm: { url, model: 'judge', apiKey: KEY, timeoutMs } }) };
}

/** A reply that puts one ability first. */
const picking =
  (name: string) =>
  ({ messages }) => {
    const { number } = JSON.parse(messages[1].content).tools.find((tool) => tool.name === name);
    return { content: `Not [1]. I would say:\n\`\`\`json\n[${number}, 99]\n\`\`\`` };
  };

describe('a language model', () => {
  it('reorders the results, and is asked once for the same search', async () => {
    const { search, requests } = await rerankedBy(picking('blog/create-post'));
    expect(await search('list posts')).toMatchObject({ first: 'blog/create-post', notes: [] });
    await search('list posts');
    expect(requests).toMatchObject([
      { path: '/v1/chat/completions', model: 'judge', headers: { authorization: `Bearer ${KEY}` } },
    ]);
  });

  it('is not told of hidden abilities', async () => {
    const { search, requests } = await rerankedBy(picking('blog/create-post'));
    await search('posts', { accept: ({ effect }) => effect !== 'destructive' });
    expect(requests[0].messages[1].content).toContain('blog/list-posts');
    expect(requests[0].messages[1].content).not.toContain('blog/delete-post');
  });

  it('cannot make a destructive ability lead unasked', async () => {
    const { search } = await rerankedBy(picking('blog/delete-post'));
    expect((await search('list posts')).names.slice(0, 2)).toEqual(['blog/list-posts', 'blog/delete-post']);
  });

  it.each([
    ['misses the deadline', () => undefined, 50, 'no answer in 50 ms'],
    ['refuses and echoes the key', () => 401, undefined, 'HTTP 401'],
    ['answers with something else', () => 200, undefined, 'its reply is not JSON'],
    ['only chats', () => ({ content: 'Gladly!' }), undefined, 'its reply holds no list of numbers'],
  ])('that %s leaves the order as it was', async (_, reply, timeoutMs, reason) => {
    const { search, warnings } = await rerankedBy(reply, timeoutMs);
    expect(await search('list posts')).toMatchObject({
      names: (await searcher().search('list posts')).names,
      notes: ['The language model did not rerank these results.'],
    });
    expect(warnings).toEqual([`The language model did not rerank a search: ${reason}.`]);
  });

  it('needs an address and a name', () => {
    const optionsOf = (settings) => () => searchOptionsOf(settings, {});
    expect(optionsOf({ rerankUrl: 'localhost:11434', rerankModel: 'a' })).toThrow(/needs an address such as/);
    expect(optionsOf({ rerankUrl: 'http://localhost/v1' })).toThrow(/needs --rerank-model/);
  });
});
