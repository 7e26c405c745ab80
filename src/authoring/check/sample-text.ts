import type { JsonSchema } from '../../schema/index.js';
import { choicesIn } from '../lint/wording.js';

const MAX_LENGTH = 10_000;

/** By the schema's format, or else by the end of the parameter's name. */
const TEXTS: readonly (readonly [RegExp, string])[] = [
  [/e-?mail$/i, 'reader@example.com'],
  [/(ur[il]|link)$/i, 'https://example.com/'],
  [/(date-time|_at|^after|^before)$/, '2030-01-15T09:00:00Z'],
  [/date$/i, '2030-01-15'],
  [/time$/i, '09:00:00'],
  [/uuid$/i, '3f2b8c1e-5d4a-4e6f-9a7b-1c2d3e4f5a6b'],
  [/(^|_)ip(v4)?$/, '192.0.2.1'],
  [/colou?r$/i, '#336699'],
  [/post_?type$/i, 'post'],
  [/taxonomy$/, 'category'],
  [/role$/, 'subscriber'],
  [/^(post_)?status$/, 'draft'],
  [/(locale|language)$/, 'en_US'],
  [/(price|amount|total)$/, '10'],
];

/** The first example that a description gives, as in `e.g. "large"`. */
const EXAMPLE = /\b(?:e\.g\.|for example|such as)[,:]? *["'`]([^"'`]{1,80})["'`]/i;

/** Text that suits a parameter. If none fits its pattern, WordPress refuses it, and the report asks for an example. */
export function sampleText(schema: JsonSchema, name: string, id: string | undefined): string {
  const { format = '', description = '', minLength = 0, maxLength, pattern } = schema;
  const suiting = (key: string) => TEXTS.find(([kind]) => kind.test(key))?.[1];
  const candidates = [
    suiting(format),
    id,
    choicesIn(description)[0],
    EXAMPLE.exec(description)?.[1],
    suiting(name),
    'sample',
    ...['1', '12345', 'AB', 'ABC', 'sample/sample', '09:00', ...TEXTS.map(([, text]) => text)],
  ].flatMap((text) => text?.padEnd(Math.min(minLength, MAX_LENGTH), text.at(-1)).slice(0, maxLength) ?? []);
  return candidates.find((text) => fits(text, pattern)) ?? 'sample';
}

function fits(text: string, pattern = ''): boolean {
  try {
    return new RegExp(pattern).test(text);
  } catch {
    // PHP takes patterns that JavaScript does not.
    return true;
  }
}
