import { createHash } from 'node:crypto';
import { readdirSync, writeFileSync } from 'node:fs';
import { basename, join } from 'node:path';
import { beforeEach, describe, expect, it, vi } from 'vitest';
import { openModel } from '../../src/search/neural/hub.js';
import { DEFAULT_MODEL } from '../../src/search/neural/location.js';
import { VectorCache } from '../../src/search/neural/vector-cache.js';
import { MOST_UNCLUSTERED } from '../../src/search/semantic/clusters.js';
import { scratchDir } from '../support/lifetime.js';
import { ability, BAKERY, searcher } from './bakery.js';
import { serve } from './local-server.js';
import { safetensors, tinyModel, tinyModelFiles, tinyTensors } from './tiny-model.js';

const MEANINGS = ['loaves bread brot', 'recipe', 'oven', 'post posts', 'plugin', 'media', 'filler'];
const UNAVAILABLE = 'Ranked by keywords only, because the search model is unavailable.';

beforeEach(() => {
  vi.stubEnv('HF_HUB_OFFLINE', '1');
  return () => vi.unstubAllEnvs();
});

const withModel = (options: object, definitions: object[] = BAKERY) =>
  searcher(definitions, { ranker: 'semantic', cacheDir: scratchDir(), ...options });

/** Takes the place of Hugging Face. It answers once `opened` resolves. */
async function hub(files: Record<string, string | Buffer>, opened?: Promise<void>) {
  const asked: string[] = [];
  const url = await serve(async ({ url = '' }, response) => {
    asked.push(url);
    await opened;
    const file = files[basename(url)];
    response.writeHead(file ? 200 : 404).end(file);
  });
  vi.stubEnv('HF_HUB_OFFLINE', '');
  vi.stubEnv('HF_ENDPOINT', url);
  return asked;
}

describe('search by meaning', () => {
  it('finds an ability that shares no word with the query, unless it is hidden', async () => {
    const { search } = withModel({ model: tinyModel(MEANINGS) });
    expect(await search('Brot')).toMatchObject({ first: 'bakery/list-loaves', noMatch: false, notes: [] });
    expect((await search('Brot', { without: ['meaning'] })).names).toEqual([]);
    const accept = ({ name }) => name !== 'bakery/list-loaves';
    expect((await search('Brot', { accept })).names).not.toContain('bakery/list-loaves');
  });

  it('narrows a large catalogue by group, and never to groups that are all hidden', async () => {
    const fillers = Array.from({ length: 2 * MOST_UNCLUSTERED }, (_, at) =>
      ability(`bulk${at % 4}/a${at}`, 'read', 'Filler.', { label: 'Filler' }),
    );
    const { search } = withModel({ model: tinyModel(MEANINGS) }, [...fillers, ...BAKERY]);
    const { first, evidence } = await search('bread', { explain: true });
    expect(first).toBe('bakery/list-loaves');
    expect(evidence.routing.narrowed).toBe(true);
    expect(evidence.routing.groups.filter((group) => group.startsWith('bulk'))).toHaveLength(1);
    const accept = ({ namespace }) => namespace === 'bakery';
    expect((await search('filler filler bread', { accept })).first).toBe('bakery/list-loaves');
  });

  it.each(['bert', 'mpnet'])('runs a %s model that was saved with a head for a task', async (family) => {
    const model = tinyModel(MEANINGS, 0, family);
    const tensors = Object.entries(tinyTensors(MEANINGS, 0, family)).map(([name, values]) => [
      `${family}.${name}`,
      values,
    ]);
    writeFileSync(join(model, 'model.safetensors'), safetensors(Object.fromEntries(tensors)));
    expect((await withModel({ model }).search('Brot')).first).toBe('bakery/list-loaves');
  });

  it('lets a cross-encoder add to the scores', async () => {
    const { search } = withModel({ model: tinyModel(MEANINGS), reranker: tinyModel(MEANINGS, 0.3) });
    const { evidence } = await search('recipe for the oven', { explain: true });
    expect(evidence.candidates.some(({ stages }) => stages.reranker > 0)).toBe(true);
  });
});

describe('a model from Hugging Face', () => {
  it('is downloaded while keywords answer, and once only', async () => {
    let open = () => {};
    const asked = await hub(tinyModelFiles(MEANINGS), new Promise((resolve) => (open = resolve)));
    const options = { ranker: 'auto', model: 'acme/tiny', cacheDir: scratchDir() };
    const { search, engine, abilities } = withModel(options);
    expect(await search('recipe')).toMatchObject({
      first: 'bakery/get-recipe',
      notes: [expect.stringContaining('until the search model is downloaded')],
    });
    open();
    await engine.ready(abilities);
    expect(await search('bread')).toMatchObject({ first: 'bakery/list-loaves', notes: [] });
    expect(asked.splice(0)).toContain('/acme/tiny/resolve/main/model.safetensors');

    expect((await withModel({ ...options, ranker: 'semantic' }).search('bread')).noMatch).toBe(false);
    expect(asked).toEqual([]);
  });

  it.each(['HTTP_PROXY', 'ALL_PROXY'])('comes through a proxy in %s that has no scheme', async (variable) => {
    const asked = await hub(tinyModelFiles(MEANINGS));
    const env = {
      HF_ENDPOINT: await serve((_, response) => response.writeHead(404).end()),
      [variable]: new URL(process.env.HF_ENDPOINT).host,
    };
    await openModel('acme/tiny', scratchDir(), () => {}, env);
    expect(asked).toContain(`${env.HF_ENDPOINT}/acme/tiny/resolve/main/model.safetensors`);
  });

  it('is refused if it is the default one with other bytes, or differs from the hash that the hub states', async () => {
    const files = tinyModelFiles(MEANINGS);
    const download = (model: string, stated: string | Buffer) =>
      serve(({ url }, response) => {
        const moved = {
          location: `/stored/${basename(url)}`,
          'x-linked-etag': `"${createHash('sha256').update(stated).digest('hex')}"`,
        };
        if (/resolve.*safetensors/.test(url)) response.writeHead(302, moved).end();
        else response.end(files[basename(url)]);
      }).then((HF_ENDPOINT) => openModel(model, scratchDir(), () => 'opened', { HF_ENDPOINT }));
    expect(await download('acme/tiny', files['model.safetensors'])).toBe('opened');
    await expect(download('acme/tiny', 'other bytes')).rejects.toThrow(/SHA-256/);
    await expect(download(DEFAULT_MODEL, files['model.safetensors'])).rejects.toThrow(/SHA-256/);
  });

  it('is not asked for by --ranker lexical', async () => {
    const asked = await hub({});
    const { search, engine, abilities } = withModel({ ranker: 'lexical' });
    await engine.ready(abilities);
    expect(await search('recipe')).toMatchObject({ first: 'bakery/get-recipe', notes: [] });
    expect(asked).toEqual([]);
  });

  it.each([
    ['is missing', { 'config.json': '' }, /HTTP 404/],
    ['is of another family', { 'config.json': '{"model_type": "t5"}' }, /only BERT models/],
    ['has another activation', { 'config.json': '{"model_type": "mpnet", "hidden_act": "relu"}' }, /is relu/],
    ["is a network's login page", { 'model.safetensors': '<html>Sign in</html>' }, /not in the safetensors/],
  ])('that %s fails --ranker semantic, and leaves nothing in the cache', async (_, changes, reason) => {
    await hub({ ...tinyModelFiles(MEANINGS), ...changes });
    const cacheDir = scratchDir();
    await expect(withModel({ model: 'acme/tiny', cacheDir }).search('bread')).rejects.toThrow(reason);
    expect(readdirSync(join(cacheDir, 'models-v1'))).toEqual([]);
  });

  it('is done without when offline: the agent is told each time, and the operator once', async () => {
    const { search, engine, abilities, warnings } = withModel({ ranker: 'auto' });
    await engine.ready(abilities);
    for (const query of ['recipe', 'get a recipe'])
      expect(await search(query)).toMatchObject({ first: 'bakery/get-recipe', notes: [UNAVAILABLE] });
    expect(warnings.filter((warning) => warning.includes('HF_HUB_OFFLINE is set'))).toHaveLength(1);
  });
});

describe('the vector cache', () => {
  const modelOf = (name: string) => ({ width: 4, fingerprint: () => name });
  const vector = new Int16Array([1, -2, 3, 4]);

  it("spares the next process the work, for the same model's same text", async () => {
    const folder = scratchDir();
    const first = await VectorCache.open(folder, modelOf('a'));
    first.obtain('bread', () => vector);
    await first.save();
    writeFileSync(join(folder, 'vectors-v1', 'a', 'torn.vectors'), 'half a rec');

    const compute = vi.fn(() => new Int16Array(4));
    const second = await VectorCache.open(folder, modelOf('a'));
    expect(second.obtain('bread', compute)).toEqual(vector);
    second.obtain('cake', compute);
    (await VectorCache.open(folder, modelOf('b'))).obtain('bread', compute);
    expect(compute.mock.calls).toEqual([['cake'], ['bread']]);
  });
});
