import { describe, expect, it, vi } from 'vitest';
import { AbilityFactory } from '../../src/catalog/factory.js';
import { Analyser } from '../../src/search/lexical/analyser.js';
import { Indexes } from '../../src/search/lexical/indexes.js';
import { Embeddings } from '../../src/search/semantic/embeddings.js';
import { passageOf } from '../../src/search/semantic/passage.js';
import { abilitiesOf, BAKERY } from './bakery.js';

/** Sites that each have all but one of the same abilities. */
function sites() {
  const factory = new AbilityFactory();
  return BAKERY.map((_, at) => abilitiesOf(structuredClone(BAKERY).toSpliced(at, 1), factory));
}

describe('among many sites', () => {
  it('an equal definition is analysed once and embedded once', async () => {
    const all = sites();
    const analyser = new Analyser();
    expect(new Set(all.flat().map((each) => analyser.analyse(each))).size).toBe(BAKERY.length);

    const embed = vi.fn(async (texts: string[]) => texts.map(() => new Int16Array(8)));
    const embeddings = new Embeddings({ embed } as never, new AbortController().signal);
    await Promise.all(all.map((abilities) => embeddings.prepare(abilities).embedded));
    const texts = embed.mock.calls.flatMap(([batch]) => batch);
    expect(texts.filter((text) => text === passageOf(all[0][0]))).toHaveLength(1);
  });

  it('equal catalogues share an index, unless config makes them differ', () => {
    const indexes = new Indexes(new Analyser());
    const overridden = new AbilityFactory({ abilities: { 'blog/*': { keywords: ['diary'] } } });
    expect(indexes.of(abilitiesOf(BAKERY))).toBe(indexes.of(abilitiesOf(BAKERY)));
    expect(indexes.of(abilitiesOf(BAKERY))).not.toBe(indexes.of(abilitiesOf(BAKERY, overridden)));
  });

  it('only the indexes used last are kept, and another is built again', async () => {
    const all = sites();
    const indexes = new Indexes(new Analyser(), 3 * BAKERY.length);
    const built = all.map((abilities) => indexes.of(abilities));
    expect(indexes.of(all.at(-1))).toBe(built.at(-1));
    expect(indexes.of(all[0])).not.toBe(built[0]);
    expect((await indexes.of(all[0]).result()).postings('post').positions).toHaveLength(2);
  });
});
