import { readFileSync } from 'node:fs';
import { relative } from 'node:path';
import { pointerKeys } from '../../schema/json.js';
import { type Outline, outlineOf, type WrittenKey } from './key-paths.js';
import type { Location } from './model.js';

/** A quoted ability name, with the words before it that show a definition rather than a mention. */
const QUOTED_NAME =
  /(register\w{0,40}\(\s{0,80}|["']name["']\s{0,80}(?::|=>)\s{0,80})?["']([\w-]{1,100}\\?\/[\w/-]{1,200})["']/g;

export interface SourceFile {
  /** From the working directory. */
  readonly file: string;
  readonly text: string;
}

export const readSources = (paths: readonly string[]): SourceFile[] =>
  paths.map((path) => ({ file: relative('', path), text: readFileSync(path, 'utf8') }));

/** Finds where PHP or JSON files define an ability, and the parts of its definition. */
export class Locator {
  /** The line that holds each ability's name. */
  readonly abilities: ReadonlyMap<string, Location>;
  /** The files that define abilities. */
  readonly texts: ReadonlyMap<string, string>;
  readonly #outlines = new Map<string, Outline>();

  /** With `calls`, only those abilities. A name that is computed has the place of its call. */
  constructor(sources: readonly SourceFile[], calls?: readonly { name: string; location?: Location }[]) {
    // Many plugins register in a loop, so the line that holds the name is a better place than the call.
    const named = findNames(sources);
    const placed = calls?.flatMap(({ name, location }) => {
      const place = named.get(name) ?? findShortName(name, location, sources) ?? location;
      return place ? [[name, place] as const] : [];
    });
    this.abilities = placed ? new Map(placed) : named;
    const files = new Set([...this.abilities.values()].map(({ file }) => file));
    this.texts = new Map(sources.filter(({ file }) => files.has(file)).map(({ file, text }) => [file, text]));
  }

  /** The line of the key that `pointer` names, or else of the nearest key around it, or else of the name. */
  locate(ability: string, pointer = ''): Location | undefined {
    const start = this.abilities.get(ability);
    const text = start && this.texts.get(start.file);
    if (!start || text === undefined) return start;
    const outline = this.#outlines.get(start.file) ?? outlineOf(text, !start.file.endsWith('.php'));
    this.#outlines.set(start.file, outline);
    const own = ownKeys(outline, start.line, this.#linesIn(start.file));
    const wanted = pointerKeys(pointer).filter((key) => !/^\d+$/.test(key));
    for (let length = wanted.length; length > 0; length--) {
      const key = find(wanted.slice(0, length), own, outline.keys);
      if (key) return { file: start.file, line: key.line };
    }
    return start;
  }

  #linesIn(file: string): number[] {
    return [...this.abilities.values()].filter((each) => each.file === file).map(({ line }) => line);
  }
}

/** The keys in the widest brackets around an ability's name that hold no other ability's name. */
function ownKeys({ keys, spans }: Outline, line: number, nameLines: readonly number[]): WrittenKey[] {
  const others = nameLines.filter((other) => other !== line);
  if (others.length === 0) return [...keys];
  const before = Math.max(0, ...others.filter((other) => other < line));
  const after = Math.min(Number.POSITIVE_INFINITY, ...others.filter((other) => other > line));
  const [first = 0, last = 0] =
    spans.findLast(([from, to]) => from > before && from <= line && to >= line && to < after) ?? [];
  return keys.filter((key) => key.line >= first && key.line <= last);
}

const endsWith = (path: readonly string[], end: readonly string[]): boolean =>
  end.every((key, at) => path[path.length - end.length + at] === key);

function find(wanted: string[], own: WrittenKey[], all: readonly WrittenKey[]): WrittenKey | undefined {
  const inline = own.find(({ path }) => endsWith(path, wanted));
  const [part = '', ...rest] = wanted;
  if (inline || rest.length === 0) return inline;
  // A schema is often built apart, in a variable or a method. It counts only if no other could be meant.
  const kind = part.replace('_schema', '');
  const apart = all.filter(({ path }) => path.length === rest.length && endsWith(path, rest));
  const named = apart.filter(({ functions }) => functions.at(-1)?.toLowerCase().includes(kind));
  const isWrittenInline = own.some(({ path }) => path.at(-2) === part);
  const candidates = isWrittenInline ? [] : named.length > 0 ? named : apart;
  const nearby = candidates.filter((key) => own.includes(key));
  return [nearby, candidates].find(({ length }) => length === 1)?.[0];
}

/** A helper often adds the namespace, so the file of its call may hold only the rest of the name. */
function findShortName(
  name: string,
  call: Location | undefined,
  sources: readonly SourceFile[],
): Location | undefined {
  const text = sources.find(({ file }) => file === call?.file)?.text ?? '';
  const short = name.slice(name.indexOf('/') + 1);
  const lines = text
    .split('\n')
    .flatMap((line, at) => (line.includes(`'${short}'`) || line.includes(`"${short}"`) ? at + 1 : []));
  return call && lines.length === 1 ? { file: call.file, line: lines[0] as number } : undefined;
}

function findNames(sources: readonly SourceFile[]): Map<string, Location> {
  const defined = new Map<string, Location>();
  const mentioned = new Map<string, Location>();
  for (const { file, text } of sources) {
    let [line, lineEnd] = [1, text.indexOf('\n')];
    for (const { 0: whole, 1: defines, 2: quoted = '', index } of text.matchAll(QUOTED_NAME)) {
      for (; lineEnd !== -1 && lineEnd < index + whole.length; line++)
        lineEnd = text.indexOf('\n', lineEnd + 1);
      const [name, found] = [quoted.replace('\\', ''), defines ? defined : mentioned];
      if (!found.has(name)) found.set(name, { file, line });
    }
  }
  return new Map([...mentioned, ...defined]);
}
