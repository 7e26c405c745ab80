import { lint } from '../../src/authoring/lint/lint.js';
import { Snapshot } from '../../src/catalog/snapshot.js';
import { corpusDefinitions } from '../support/shared.js';

async function secondsToLint(abilities): Promise<number> {
  const start = performance.now();
  await lint(new Snapshot({ abilities, categories: [] }));
  return (performance.now() - start) / 1000;
}

export default async function benchmark(sharedDir?: string) {
  if (!sharedDir) return [];
  const corpus = corpusDefinitions('wp-7.1', sharedDir);
  const copies = [1, 2, 3, 4].flatMap((n) => corpus.map((it) => ({ ...it, name: `${it.name}-${n}x` })));
  const cold = await secondsToLint(corpus);
  return [
    { name: 'lint the corpus', value: cold, unit: 's' },
    {
      name: 'lint four times the corpus, against once',
      value: (await secondsToLint(copies)) / (await secondsToLint(corpus)),
      unit: '×',
      atMost: 8,
    },
  ];
}
