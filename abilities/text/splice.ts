import { decodeHTMLStrict } from 'entities';

export interface Splice {
  readonly start: number;
  readonly end: number;
  readonly text: string;
}

/** `splices` are in order, and do not overlap. */
export function spliced(source: string, splices: readonly Splice[]): string {
  const pieces = splices.map(
    ({ start, text }, index) => source.slice(splices[index - 1]?.end ?? 0, start) + text,
  );
  return pieces.join('') + source.slice(splices.at(-1)?.end ?? 0);
}

/** Decodes entities. `offsetOf` gives the place in `source` of a place in the text. */
export function decodeWithOffsets(source: string): { text: string; offsetOf(index: number): number } {
  const shifts: { from: number; by: number }[] = [];
  const text = source.replace(/&#?\w+;/g, (entity, at: number) => {
    const decoded = decodeHTMLStrict(entity);
    const earlier = shifts.at(-1)?.by ?? 0;
    shifts.push({ from: at - earlier + decoded.length, by: earlier + entity.length - decoded.length });
    return decoded;
  });
  return { text, offsetOf: (index) => index + (shifts.findLast(({ from }) => from <= index)?.by ?? 0) };
}
