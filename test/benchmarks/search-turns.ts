/** Each job's times in milliseconds. The jobs take turns, so that a busy moment slows them all. */
export async function inTurns<Item>(items: readonly Item[], jobs: ((item: Item) => unknown)[]) {
  const times = jobs.map((): number[] => []);
  for (const item of items) {
    for (const [at, job] of jobs.entries()) {
      const start = performance.now();
      await job(item);
      times[at].push(performance.now() - start);
    }
  }
  return times;
}

export const median = (times: readonly number[]) => times.toSorted((a, b) => a - b)[times.length >> 1];
