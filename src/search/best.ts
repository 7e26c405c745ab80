/** The positions of the highest positive scores, best first. `accepts` is asked only about scores high enough to be kept. */
export function best(scores: Float32Array, most: number, accepts: (position: number) => boolean): number[] {
  const kept: number[] = [];
  let lowest = 0;
  for (let position = 0; position < scores.length; position++) {
    const score = scores[position] as number;
    if (score <= lowest || !accepts(position)) continue;
    let at = Math.min(kept.length, most - 1);
    for (; at > 0 && (scores[kept[at - 1] as number] as number) < score; at--)
      kept[at] = kept[at - 1] as number;
    kept[at] = position;
    if (kept.length === most) lowest = scores[kept[most - 1] as number] as number;
  }
  return kept;
}
