import fc from 'fast-check';
import { describe, expect, it, onTestFinished } from 'vitest';
import { scratchDir } from '../support/lifetime.js';
import { proxyTo } from '../support/proxy.js';
import { BOTH_WAYS, connectWriter, useWorkshop } from './support.js';

const WORDS = ['ant', 'bee', 'cat', 'dog'];

/** A host that answers any GET that it has seen before from its cache, whoever asks and whatever they say. */
function cachingHost(url: string) {
  const cache = new Map();
  return proxyTo(url, async ({ request, response, forward }) => {
    const answer = (request.method === 'GET' && cache.get(request.url)) || (await forward());
    if (request.method === 'GET' && answer.status === 200) cache.set(request.url, answer);
    response.writeHead(answer.status, answer.headers).end(answer.body);
  });
}

/** Every text that the edits give in some order in which each of them applies. */
function outcomes(text: string, edits: { find: string; replace: string }[]): string[] {
  if (edits.length === 0) return [text];
  return edits.flatMap(({ find, replace }, at) =>
    text.split(find).length === 2 ? outcomes(text.replace(find, replace), edits.toSpliced(at, 1)) : [],
  );
}

describe.each(BOTH_WAYS)('behind a caching host, %s', (_, companion) => {
  const { site, seed, row } = useWorkshop({ companion });

  it('stores the successful edits of three callers, applied in some order', async () => {
    const { url } = await cachingHost(site.url);
    // With the companion, callers need not even share a store.
    const shared = scratchDir();
    const callers = [];
    for (const user of ['admin', 'editor', 'author'])
      callers.push(
        await connectWriter({ site, url, user, settings: { stateDir: companion ? scratchDir() : shared } }),
      );
    onTestFinished(async () => void (await Promise.all(callers.map((caller) => caller.close()))));

    const edit = fc
      .tuple(fc.constantFrom(...WORDS), fc.boolean(), fc.nat(999))
      .map(([find, keeps, mark]) => ({ find, replace: `${keeps ? find : ''}${mark}` }));
    const editsOfCallers = fc.array(fc.array(edit, { minLength: 1, maxLength: 2 }), {
      minLength: 3,
      maxLength: 3,
    });
    const check = async (lists) => {
      const id = await seed({ post_content: WORDS.join(' ') });
      const made = [];
      await Promise.all(
        lists.map(async (edits, at) => {
          for (const each of edits) {
            const { error } = await callers[at].run('wp/update-content', { id, edits: [each] });
            if (error) expect(error.code).toMatch(/^edit_(not_applicable|conflict)$/);
            else made.push(each);
          }
        }),
      );
      expect(made.length).toBeGreaterThan(0);
      expect(outcomes(WORDS.join(' '), made)).toContain((await row(id)).post_content);
    };
    await fc.assert(fc.asyncProperty(editsOfCallers, check), { seed: 12, numRuns: 4, endOnFailure: true });
  });

  it('leaves nothing in the cache for a visitor or a wrong password', async () => {
    const asked: string[] = [];
    const host = await cachingHost(site.url);
    const { url } = await proxyTo(host.url, ({ request, pass }) => {
      asked.push(request.url);
      return pass();
    });
    for (const env of [{}, {}, { WP_API_PASSWORD: 'a'.repeat(24) }]) {
      const agent = await connectWriter({ site, url, env });
      expect((await agent.run('wp/list-users')).isError).toBe('WP_API_PASSWORD' in env);
      await agent.close();
    }
    expect(new Set(asked).size).toBe(asked.length);
  });
});
