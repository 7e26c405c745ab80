export const median = (values: readonly number[]) => values.toSorted((a, b) => a - b)[values.length >> 1];

/** Each job's median time in ms. The jobs take turns, so that a busy moment slows them alike. */
export async function medianTimes(jobs: ((round: number) => unknown)[], rounds: number, warmUp = 0) {
  const times = jobs.map((): number[] => []);
  for (let round = 0; round < warmUp + rounds; round++) {
    for (const [at, job] of jobs.entries()) {
      const start = performance.now();
      await job(round);
      if (round >= warmUp) times[at].push(performance.now() - start);
    }
  }
  return times.map(median);
}
