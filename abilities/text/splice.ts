import { decodeHTMLStrict } from 'entities';

export interface Range {
  readonly start: number;
  readonly end: number;
}

export interface Splice extends Range {
  readonly text: string;
}

/** `splices` do not overlap. */
export function spliced(source: string, splices: readonly Splice[]): string {
  const sorted = splices.toSorted((a, b) => a.start - b.start);
  const pieces = sorted.map(
    ({ start, text }, index) => source.slice(sorted[index - 1]?.end ?? 0, start) + text,
  );
  return pieces.join('') + source.slice(sorted.at(-1)?.end ?? 0);
}

/** Text as a visitor reads it. */
export interface Reading {
  readonly text: string;
  /** Where a part of the text is stored. Undefined if there is a tag inside that part. */
  sourceOf(range: Range): Range | undefined;
}

/** Joins pieces of HTML, and decodes their entities. */
export function readPieces(html: string, pieces: readonly Range[]): Reading {
  const decode = (source: string) => source.replace(/&#?\w+;/g, (entity) => decodeHTMLStrict(entity));
  let sources: (Range & { piece: Range })[] | undefined;
  const sourceOfEachCharacter = () =>
    pieces.flatMap((piece) =>
      [...html.slice(piece.start, piece.end).matchAll(/&#?\w+;|./gs)].flatMap(({ 0: stored, index }) => {
        const [start, text] = [piece.start + index, decode(stored)];
        return Array.from({ length: text.length }, (_, at) =>
          text === stored
            ? { piece, start: start + at, end: start + at + 1 }
            : { piece, start, end: start + stored.length },
        );
      }),
    );
  return {
    text: pieces.map(({ start, end }) => decode(html.slice(start, end))).join(''),
    sourceOf({ start, end }) {
      sources ??= sourceOfEachCharacter();
      const [first, last] = [sources[start], sources[end - 1]];
      return first && first.piece === last?.piece ? { start: first.start, end: last.end } : undefined;
    },
  };
}
