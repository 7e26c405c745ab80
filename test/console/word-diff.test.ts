import fc from 'fast-check';
import { expect, it } from 'vitest';
import { unifiedDiff } from '../../src/util/diff.js';
import { markWords } from '../../src/util/word-diff.js';

it('marks words without losing or moving any character of the diff', () => {
  const text = fc
    .array(fc.constantFrom('rye', 'spelt', ' ', '\n', '\r', '-', '+', '@@', 'é'))
    .map((words) => words.join(''));
  fc.assert(
    fc.property(text, text, (before, after) => {
      const diff = unifiedDiff([{ field: 'content', before, after }]);
      const lines = markWords(diff).map(({ sign, parts }) => sign + parts.map((part) => part.text).join(''));
      expect(lines.join('\n')).toBe(diff);
    }),
    { seed: 1, numRuns: 300 },
  );
});
