import { describe, expect, it } from 'vitest';
import { regressions } from './floors.js';
import { type Judged, summarise } from './measure.js';

const right = { query: '', relevant: ['a/b'], found: ['a/b'], noMatch: false };
const perfect: Judged[] = [
  { ...right, dataset: 'shop', style: 'agent' },
  { ...right, dataset: 'shop', style: 'person' },
  { ...right, dataset: 'shop', style: 'impossible', relevant: [], noMatch: true },
  { ...right, dataset: 'bfcl' },
  { ...right, dataset: 'stock', style: 'person' },
  { ...right, dataset: 'stock', style: 'person', relevant: [], noMatch: true },
];

describe('the floors of search quality', () => {
  it('name the figure that has dropped, and the ranker', () => {
    const second = perfect.with(1, { ...perfect[1], found: ['a/c', 'a/b'] });
    expect(regressions(summarise(perfect), summarise(perfect))).toEqual([]);
    expect(regressions(summarise(perfect), summarise(second))).toEqual([
      expect.stringMatching(/^person hit@1 without embeddings is 0.0, under/),
    ]);
  });

  it('are not met by measuring nothing', () => {
    expect(regressions(summarise([]), summarise(perfect))).toContainEqual(
      expect.stringContaining('BFCL hit@5 is missing'),
    );
  });
});
