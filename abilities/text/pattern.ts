import type { TextQuery } from './query.js';

/** What a typed character also matches. WordPress or a keyboard puts these in each other's place. */
const ALIKE: readonly (readonly [typed: RegExp, source: string])[] = [
  [/^\s/, '\\s+'],
  [/^['‘’]$/, "['‘’]"],
  [/^["“”]$/, '["“”]'],
  [/^[-‐‑]$/, '[-‐‑]'],
  [/^[–—]$/, '(?:[–—]|-{2,3}|(?<=\\s)-(?=\\s))'],
  [/^×$/, '[×x]'],
  [/^™$/, '(?:™|\\(tm\\))'],
  [/^(…|\.{3})$/, '(?:…|\\.{3})'],
];
const PHONE_NUMBER = /^\+?[\d\s()./-]+$/;
const LEAST_PHONE_DIGITS = 6;
/** The digits at the end that stay the same when a number is written for callers abroad. */
const NATIONAL_DIGITS = 9;
const BETWEEN_DIGITS = '(?:[\\s().-]|%20)*';

/** Matches the text as a reader would: any space for a space, curly quotes for straight ones, and `é` as one or two code points. */
export function patternOf({ find, ignore_case, whole_words }: TextQuery): RegExp {
  const source = find.normalize().replace(/\s+|\.{3}|.\p{M}*/gsu, (part) => {
    const cases = ignore_case ? [part, part.toUpperCase()] : [part];
    const spellings = [...new Set(cases.flatMap((each) => [each, each.normalize('NFD')]))];
    const escaped = spellings.map((each) => each.replace(/[\\^$.*+?()[\]{}|/]/g, '\\$&'));
    // Alternatives that match the same text would make a failing match very slow.
    const distinct = escaped.filter(
      (each, at) =>
        !escaped.slice(0, at).some((earlier) => new RegExp(`^${earlier}$`, 'iu').test(spellings[at] ?? each)),
    );
    return ALIKE.find(([typed]) => typed.test(part))?.[1] ?? `(?:${distinct.join('|')})`;
  });
  const word = '[\\p{L}\\p{N}\\p{M}]';
  return new RegExp(
    // An accent that follows belongs to the last letter.
    whole_words ? `(?<!${word})${source}(?!${word})` : `${source}(?![\\u0300-\\u036f])`,
    ignore_case ? 'giu' : 'gu',
  );
}

export const isPhoneNumber = (text: string): boolean =>
  PHONE_NUMBER.test(text) && digitsOf(text).length >= LEAST_PHONE_DIGITS;

/** Matches a phone number with any spaces, dots or brackets, and with or without its country's code. */
export const anySpellingOf = (phone: string): RegExp =>
  new RegExp(`${digitsOf(phone).slice(-NATIONAL_DIGITS).join(BETWEEN_DIGITS)}(?!\\d)`, 'g');

/** A `tel:` link with another number in it. Undefined if the link does not hold `from`, or `to` cannot take its place. */
export function withPhoneNumber(link: string, from: string, to: string): string | undefined {
  if (!isPhoneNumber(to)) return undefined;
  // A link for callers abroad has the country's code in place of the first 0.
  const isAbroad = /^\w+:\+/.test(link) && /^\(?0/.test(from) && /^(\(?0|\+)/.test(to);
  const national = (phone: string) => (isAbroad ? phone.replace(/^\(?0/, '') : phone);
  const digits = digitsOf(national(from)).join(BETWEEN_DIGITS);
  const start = to.startsWith('+') ? '(?<=^\\w+:)[+\\d\\s().-]*?' : from.startsWith('+') ? '\\+?' : '';
  const number = new RegExp(`${start}${digits}(?!\\d)`);
  const dialled = national(to).replace(/\(0\)|[\s()./-]/g, '');
  return number.test(link) ? link.replace(number, dialled) : undefined;
}

const digitsOf = (text: string): string[] => text.replace('(0)', '').match(/\d/g) ?? [];
