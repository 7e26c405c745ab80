/** Comments, strings, words, `=>`, and the punctuation that gives PHP and JSON their structure. */
const TOKEN =
  /\/\*.*?\*\/|(?:\/\/|#(?!\[))[^\n]*|'[^'\\]*(?:\\.[^'\\]*)*'|"[^"\\]*(?:\\.[^"\\]*)*"|\w+|=>|::|[()[\]{},;:\n]/gs;

/** A key of an array or object literal, as it is written in a source file. */
export interface WrittenKey {
  /** The keys around it, outermost first, and then itself. A position in a list is left out. */
  readonly path: readonly string[];
  readonly line: number;
  /** The functions that it stands in. */
  readonly functions: readonly string[];
}

export interface Outline {
  readonly keys: readonly WrittenKey[];
  /** Each pair of brackets, as its first and last line. Inner pairs come first. */
  readonly spans: readonly (readonly [number, number])[];
}

interface Level {
  readonly line: number;
  /** The key whose value is being read. */
  key?: string | undefined;
  /** The function whose body opens next, or is open, at this level. */
  function?: string | undefined;
}

/** Reads the literal keys of a PHP or JSON file. It does not parse: what is computed is simply not found. */
export function outlineOf(text: string, isJson: boolean): Outline {
  const keys: WrittenKey[] = [];
  const spans: [number, number][] = [];
  const outer: Level[] = [];
  let level: Level = { line: 1 };
  let line = 1;
  let previous = '';
  for (const [token] of text.matchAll(TOKEN)) {
    if (token === (isJson ? ':' : '=>') && /^["']/.test(previous)) {
      level.key = previous.slice(1, -1).replace(/\\(["'/\\])/g, '$1');
      const levels = [...outer, level];
      const path = levels.flatMap(({ key }) => key ?? []);
      keys.push({ path, line, functions: levels.flatMap((each) => each.function ?? []) });
    } else if (previous === 'function' && /^\w/.test(token)) level.function = token;
    else if (token === ',' || token === ';') level.key = undefined;
    else if (/^[([{]$/.test(token)) {
      outer.push(level);
      level = { line };
    } else if (/^[)\]}]$/.test(token)) {
      spans.push([level.line, line]);
      level = outer.pop() ?? { line };
      if (token === '}') level.function = undefined;
    }
    line += token.split('\n').length - 1;
    if (!/^[\n/#]/.test(token)) previous = token;
  }
  return { keys, spans };
}
