export interface ParsedBody {
  readonly value: unknown;
  /** PHP printed something else around the JSON. */
  readonly noisy: boolean;
}

const WEB_PAGE = /<(!doctype html|html|head|body)[\s>]/i;
const PHP_NOTICE = /\b(Notice|Warning|Deprecated)(<\/b>)?:/;
const JSON_OPENING = /\{\s*["}]|\[\s*(?:[[\]{"]|-?\d|true|false|null)/g;
const CLOSING_SCALAR = /(?:^|[\n>])\s*(true|false|null|-?\d[\d.e+-]*|"[^\n]*")$/;
/** Text with more JSON-like pieces than this is not an answer with a notice in front. */
const MAX_PIECES = 2000;

/** Reads a REST answer, also from between PHP notices. Gives `undefined` for anything else, cut-off JSON included. */
export function parseBody(raw: string, declaredJson: boolean): ParsedBody | undefined {
  const text = raw.trim();
  // WordPress sends `null` as an empty body.
  const clean = text === '' ? { value: null } : tryParse(text);
  if (clean) return { ...clean, noisy: false };
  if (WEB_PAGE.test(text.slice(0, 2000))) return undefined;

  const pieces = findPieces(text);
  if (!pieces) return undefined;
  const last = pieces.at(-1);
  if (last?.end === text.length) return { value: last.value, noisy: true };
  const notice = PHP_NOTICE.test(text);
  if (!declaredJson && !notice) return undefined;

  const scalar = tryParse(CLOSING_SCALAR.exec(text.slice(text.lastIndexOf('\n') + 1))?.[1] ?? '');
  const longest = pieces.toSorted((a, b) => b.length - a.length).find((piece) => piece.standsAlone);
  const found = scalar ?? longest ?? (notice && declaredJson ? { value: null } : undefined);
  return found && { value: found.value, noisy: true };
}

interface Piece {
  readonly value: unknown;
  readonly end: number;
  readonly length: number;
  /** It begins a line or follows a tag, unlike the `[0]` in a notice's sentence. */
  readonly standsAlone: boolean;
}

function findPieces(text: string): Piece[] | undefined {
  const pieces: Piece[] = [];
  const openings = new RegExp(JSON_OPENING);
  for (let tries = 0, match = openings.exec(text); match; match = openings.exec(text)) {
    const end = endOfValue(text, match.index);
    // A part of a cut-off answer must never pass for the whole.
    if (end === undefined || ++tries > MAX_PIECES) return undefined;
    const parsed = tryParse(text.slice(match.index, end));
    const standsAlone = match.index === 0 || /[\n>]/.test(text.charAt(match.index - 1));
    if (parsed) pieces.push({ ...parsed, end, length: end - match.index, standsAlone });
    openings.lastIndex = end;
  }
  return pieces;
}

function endOfValue(text: string, start: number): number | undefined {
  let depth = 0;
  let inString = false;
  for (let index = start; index < text.length; index++) {
    const char = text[index];
    if (inString && char === '\\') index++;
    else if (char === '"') inString = !inString;
    else if (!inString && (char === '{' || char === '[')) depth++;
    else if (!inString && (char === '}' || char === ']') && --depth === 0) return index + 1;
  }
  return undefined;
}

function tryParse(text: string): { value: unknown } | undefined {
  try {
    return { value: JSON.parse(text) };
  } catch {
    return undefined;
  }
}
