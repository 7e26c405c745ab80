import type { JsonSchema } from '../../schema/index.js';
import { choicesIn } from '../lint/wording.js';

const MAX_LENGTH = 10_000;

const DAY_MS = 86_400_000;
const TUESDAY = 2;
/** The second of two dates or times. */
const ENDS = /(^|[_-])(end|ends|until|to|out|before|departure|expir\w*)($|[_-])|checkout|^end[A-Z]|Out$/;
const DATE_NAME =
  /(?<!up|candi|vali)date|^(day|from|until|since|check_?(in|out)|arrival|departure|due|deadline|expires|expiry)$|_on$/i;

/** Keeps the values of one input apart from those of another, so that an update differs from the item that it updates. */
export interface Variation {
  /** Goes into texts and email addresses. */
  readonly tag: string;
  /** How many weeks after the coming one its dates are. */
  readonly week: number;
}

/** Dates are on working days in the near future, since bookings are often refused on any other. */
function dateAndTime(name: string, week: number): [date: string, time: string] {
  const isEnd = ENDS.test(name);
  const days = 7 * (week + 1) + TUESDAY - new Date().getUTCDay() + (isEnd ? 2 : 0);
  return [new Date(Date.now() + days * DAY_MS).toISOString().slice(0, 10), isEnd ? '11:00' : '10:00'];
}

/** By the schema's format, or else by the parameter's name. */
function textsFor(name: string, { tag, week }: Variation): (readonly [RegExp, string])[] {
  const [date, time] = dateAndTime(name, week);
  const [firstDay] = dateAndTime('', week);
  return [
    [/e-?mail(_?address)?$/i, `reader${tag}@example.com`],
    [/(ur[il]|link|website)$/i, `https://example.com/${tag}`],
    [/(date[-_]?time|_at|^after|^before|^starts?|^ends?)$/i, `${firstDay}T${time}:00Z`],
    [/^Y-m-d H:i:s$/, `${firstDay} ${time}:00`],
    [/^Y-m-d H:i$/, `${firstDay} ${time}`],
    [/^Y-m-d$/, date],
    [/^H:i$/, time],
    [DATE_NAME, date],
    [/time$/i, `${time}:00`],
    [/^month$/, date.slice(0, 7)],
    [/(phone|mobile|^tel)(_?number)?$/i, `+1202555010${week}`],
    [/uuid$/i, '3f2b8c1e-5d4a-4e6f-9a7b-1c2d3e4f5a6b'],
    [/(^|_)ip(v4)?$/, '192.0.2.1'],
    [/colou?r$/i, '#336699'],
    [/post_?type$/i, 'post'],
    [/taxonomy$/, 'category'],
    [/role$/, 'subscriber'],
    [/^option(_name)?$/, 'blogname'],
    [/^(post_)?status$/, 'draft'],
    [/(locale|language)$/, 'en_US'],
    [/^currency$/, 'USD'],
    [/(price|amount|total)$/, '10'],
  ];
}

/** The form of a date or a time that a description asks for, as PHP writes it. */
function dateFormatIn(description: string): string {
  const [date, time, seconds] = [/YYYY-MM-DD|Y-m-d/i, /HH:MM|H:i/i, /MM:SS|i:s/i].map((form) =>
    form.test(description),
  );
  if (/ISO.?8601/i.test(description) && !date) return 'date-time';
  return [date && 'Y-m-d', time && (seconds ? 'H:i:s' : 'H:i')].filter(Boolean).join(' ');
}

/** The first example that a description gives, as in `e.g. "large"`. */
const EXAMPLE = /\b(?:e\.g\.|for example|such as)[,:]? *["'`]([^"'`]{1,80})["'`]/i;

/** Text that suits a parameter. If none fits its pattern, WordPress refuses it, and the report asks for an example. */
export function sampleText(
  schema: JsonSchema,
  name: string,
  id: string | undefined,
  variation: Variation = { tag: '', week: 0 },
): string {
  const { format = '', description = '', minLength = 0, maxLength, pattern } = schema;
  const texts = textsFor(name, variation);
  const suiting = (key: string) => texts.find(([kind]) => kind.test(key))?.[1];
  // Each field gets a text of its own, which can then be recognised in the database and in answers.
  const own = `sample${variation.tag && variation.tag + name.toLowerCase().replace(/[^a-z]/g, '')}`;
  const candidates = [
    suiting(format),
    id,
    suiting(dateFormatIn(description)),
    choicesIn(description)[0],
    EXAMPLE.exec(description)?.[1],
    suiting(name),
    own,
    ...['/', '#', '@'].map((sign) => sign + own),
    `SAMPLE${variation.tag}`,
    ...['1', '12345', 'AB', 'ABC', 'sample/sample', '09:00', ...texts.map(([, text]) => text)],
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
