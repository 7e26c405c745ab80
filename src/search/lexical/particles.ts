const TAKES_A_PARTICLE = /^(turn|switch|shut|take|throw|bring|put|roll|set|clean|back|look|let|sum)$/;
const PARTICLES = /^(on|off|up|down|away|out|back|through|offline)$/;
const LONGEST_OBJECT = 4;

/** Moves a particle next to its verb, so that "turn the cache off" reads as "turn off the cache". */
export function joinParticles(words: readonly string[]): string[] {
  const joined = [...words];
  for (const [at, word] of words.entries()) {
    if (!TAKES_A_PARTICLE.test(word)) continue;
    const gap = joined.slice(at + 1, at + 2 + LONGEST_OBJECT).findIndex((next) => PARTICLES.test(next));
    if (gap > 0) joined.splice(at + 1, 0, ...joined.splice(at + 1 + gap, 1));
  }
  return joined;
}
