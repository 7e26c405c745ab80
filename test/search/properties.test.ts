import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { best } from '../../src/search/best.js';
import { abilitiesOf, BAKERY, searcher } from './bakery.js';

const RUNS = { seed: 5, numRuns: 150 };
const HARMLESS = 'list show write post article recipe recpie oven picture good loaves the'.split(' ');
const sentence = (words: string[]) =>
  fc.array(fc.constantFrom(...words), { minLength: 1, maxLength: 6 }).map((some) => some.join(' '));
const queries = fc.oneof(
  sentence([...HARMLESS, 'delete', 'remove']),
  fc.constantFrom(...BAKERY.map(({ name }) => name), '__proto__ constructor'),
  fc.string({ unit: 'binary' }),
);

describe('whatever the query', () => {
  it('a hidden ability shows nowhere, not even in the evidence', async () => {
    const { search } = searcher();
    const hiding = fc.subarray(BAKERY.map(({ name }) => name));
    await fc.assert(
      fc.asyncProperty(queries, hiding, async (query, hidden) => {
        const accept = ({ name }) => !hidden.includes(name);
        const { names, evidence } = await search(query, { accept, explain: true });
        const shown = JSON.stringify([names, evidence.candidates]);
        expect(hidden.filter((name) => shown.includes(name))).toEqual([]);
        if (hidden.includes('bakery/get-recipe'))
          expect(evidence.terms.flatMap(({ alternatives }) => alternatives)).not.toContain('recip');
      }),
      RUNS,
    );
  });

  it('hits are distinct and in order, and the stages add up to each score', async () => {
    const { search } = searcher();
    await fc.assert(
      fc.asyncProperty(queries, async (query) => {
        const { names, hits, evidence } = await search(query, { explain: true });
        const scores = hits.map(({ score }) => score);
        expect(new Set(names).size).toBe(names.length);
        expect(scores).toEqual(scores.toSorted((a, b) => b - a));
        for (const { score, stages } of evidence.candidates)
          expect(Object.values(stages).reduce((sum, each) => sum + each, 0)).toBeCloseTo(score, 1);
      }),
      RUNS,
    );
  });

  it('the order in which the site lists its abilities changes nothing', async () => {
    const { search } = searcher();
    const orders = fc.shuffledSubarray(BAKERY, { minLength: BAKERY.length });
    await fc.assert(
      fc.asyncProperty(queries, orders, async (query, order) => {
        const shuffled = await search(query, { abilities: abilitiesOf(order) });
        expect(shuffled.names).toEqual((await search(query)).names);
      }),
      RUNS,
    );
  });

  it('a destructive ability does not lead others unless a word asks for it', async () => {
    const { search } = searcher();
    await fc.assert(
      fc.asyncProperty(sentence(HARMLESS), async (query) => {
        const { hits } = await search(query);
        if (hits.length > 1) expect(hits[0].ability.effect).not.toBe('destructive');
      }),
      RUNS,
    );
  });
});

it('picking the best scores gives what sorting them would', () => {
  const lists = fc.array(fc.integer({ min: -2, max: 9 }), { maxLength: 40 });
  fc.assert(
    fc.property(lists, fc.integer({ min: 1, max: 8 }), (scores, most) => {
      const admit = (at: number) => at % 3 > 0;
      const sorted = [...scores.keys()]
        .filter((at) => scores[at] > 0 && admit(at))
        .sort((a, b) => scores[b] - scores[a]);
      expect(best(new Float32Array(scores), most, admit)).toEqual(sorted.slice(0, most));
    }),
    RUNS,
  );
});
