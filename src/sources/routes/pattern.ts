/** A route's regular expression, read as a path with parameters. */
export interface PathTemplate {
  /** Such as `/shop/v1/orders/{id}`. */
  readonly path: string;
  /** What each parameter must match. */
  readonly parameters: Readonly<Record<string, string>>;
}

const LONGEST_PATTERN = 500;
const NAMED_GROUP = /^\(\?P?<(\w+)>(.*)\)$/s;
/** A repeated group can take exponential time to match. */
const REPEATED_GROUP = /\)[+*{]/;

/** Two templates where a part is optional, and none where the pattern is more than a path with parameters. */
export function readPattern(pattern: string): PathTemplate[] {
  if (pattern.length > LONGEST_PATTERN) return [];
  const [token] = tokens(pattern);
  if (token === undefined) return [{ path: '', parameters: {} }];
  const optional = pattern[token.length] === '?';
  const tails = readPattern(pattern.slice(token.length + Number(optional)));
  // A closing slash changes nothing.
  const heads = optional && /^\\?\/$/.test(token) && tails[0]?.path === '' ? [] : readToken(token);
  const joined = heads.flatMap((head) =>
    tails.map((tail) => ({
      path: head.path + tail.path,
      parameters: { ...head.parameters, ...tail.parameters },
    })),
  );
  return (optional ? [...joined, ...tails] : joined).slice(0, 4);
}

function readToken(token: string): PathTemplate[] {
  const [, name, source = ''] = NAMED_GROUP.exec(token) ?? [];
  if (name) return compile(source) ? [{ path: `{${name}}`, parameters: { [name]: source } }] : [];
  if (token.startsWith('(')) return readPattern(token.replace(/^\((\?:)?|\)$/g, ''));
  if (token === '$') return [{ path: '', parameters: {} }];
  return /^([\w/.~:@-]|\\[/._-])$/.test(token) ? [{ path: token.slice(-1), parameters: {} }] : [];
}

/** Characters, escapes and whole groups. */
function* tokens(pattern: string): Generator<string> {
  let depth = 0;
  let token = '';
  for (const [part] of pattern.matchAll(/\\.|\[\^?\]?(?:\\.|[^\]\\])*\]|./gs)) {
    token += part;
    depth += part === '(' ? 1 : part === ')' ? -1 : 0;
    if (depth > 0) continue;
    yield token;
    token = '';
  }
  if (token) yield '?';
}

/** As WordPress matches it: whole, and in either case. */
export function compile(source: string): RegExp | undefined {
  if (REPEATED_GROUP.test(source)) return undefined;
  try {
    return new RegExp(`^(?:${source.replaceAll('(?P<', '(?<')})$`, /\\p\{/.test(source) ? 'iu' : 'i');
  } catch {
    return undefined;
  }
}

/** The words of a parameter that is a list of them, such as `csv|json`. */
export function choicesOf(source: string): string[] | undefined {
  const list = source.replace(/^\((?:\?:)?(.*)\)$/, '$1');
  return /^[\w-]+(\|[\w-]+)*$/.test(list) ? list.split('|') : undefined;
}

export function isNumeric(source: string): boolean {
  return /^(\\d|\[(\\d|[01]-9)\])(\[0-9\]|\\d)?[+*]$/.test(source);
}
