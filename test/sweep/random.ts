import { createHash } from 'node:crypto';

/** The same `seed` gives the same choices. */
export function randomFrom(seed: string) {
  let count = 0;
  const below = (limit: number) =>
    createHash('sha256').update(`${seed} ${count++}`).digest().readUInt32BE() % limit;
  return {
    below,
    pick: <T>(items: readonly T[]): T => items[below(items.length || 1)],
    shuffle: <T>(items: readonly T[]): T[] =>
      items
        .map((item) => ({ item, place: below(2 ** 31) }))
        .sort((a, b) => a.place - b.place)
        .map(({ item }) => item),
  };
}

export type Random = ReturnType<typeof randomFrom>;
