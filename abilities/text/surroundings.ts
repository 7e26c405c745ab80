import { isPhoneNumber } from './pattern.js';
import type { Range } from './splice.js';

/** Why a match is left as it is. */
export const SKIPS = {
  number: 'in a longer number, date or time; give all of that as find to change it',
  address: 'in a web or email address, which would break; give that address or its host as find to change it',
  shortcode: "in a shortcode's name or settings",
  code: 'in a script, a style sheet or the settings of a block or an element',
  escaping: "in a plugin's data that may not take the replacement's < or backslash as text; leave those out",
  formatting: 'with formatting inside it',
  spelling: 'written with other spaces, dots or brackets, which need a call of their own',
};

export type Skip = keyof typeof SKIPS;

/** Such as 7.50, 7 000, 9:30, 6.9.1, 2030-05-01, .5, 7k and 7th. */
const NUMBER =
  /(?:(?<![+\p{N}])\d{1,3}(?:\s\d{3}(?!\d))+|(?:(?<![\p{L}\p{N}.])\.)?\p{N}+)(?:[.,:'’/⁄٫٬．，‑-]\p{N}+|(?<=\d)h\d\d)*(?:(?:[kKmM]|bn|st|nd|rd|th| (?:thousand|[mb]illion))\b)?/gu;
const GROUPS_OF_THOUSANDS = /^\d{1,3}([\s.]\d{3})+$/;

const NAME = String.raw`[\p{sc=Latin}\p{sc=Cyrillic}\p{sc=Greek}\p{M}\d_%+-]`;
const HOST = String.raw`(?:${NAME}{1,63}\.){1,9}(?:[a-z]{2,24}|[A-Z]{2,24}|mp[34]|рф)(?!${NAME})(?::\d+)?`;
const REST = String.raw`[^\s<>"“”[\]，。、）]*(?<![.,;:!?)'’])`;
/** An address with a scheme, an email address, a host or a file's name, a path, or a handle such as `@name`. */
const ADDRESS = new RegExp(
  [
    String.raw`(?<![a-zA-Z])(?:[a-zA-Z]{2,20}://|(?:mailto|tel|sms):(?=\S))${REST}`,
    `(?<!${NAME})(?:(?:${NAME}|[.']){1,64}@)?${HOST}(?:[/?#]${REST})?`,
    String.raw`(?<=^|[\s("'=])/{1,2}${NAME}${REST}`,
    String.raw`(?<=^|[\s(])[@#]\p{L}(?:${NAME}|\.(?=\w))*`,
  ].join('|'),
  'gu',
);

/** In brackets, a capitalised word with more plain words after it is a remark, such as [Photo by Anna]. Forms mark a required field with `*`. */
const SHORTCODE = /\[(?!\p{Lu}\p{Ll}+ [\p{L} ,.]+\])\/?[a-zA-Z_][\w:.-]*\*?(?:[\s=/][^[\]]*)?\]/gu;
const SHORTCODE_TEXT = /(?<=\s(?:title|text|label|caption|alt|phone)=["'])(?:(?<=")[^"]*|[^']*)/g;
const SHORTCODE_ADDRESS = /(?<=\s(?:url|link|href|src|email|to)=["'])(?:(?<=")[^"]*|[^']*)/g;

export interface Surroundings {
  readonly skip: Skip | undefined;
  readonly isInAddress: boolean;
  readonly isInShortcode: boolean;
}

/** Reads a text once, and then tells what each match stands in. Ask about the matches in their order. */
export function surroundingsIn(
  text: string,
  { isAddress, siteHost }: { isAddress: boolean; siteHost: string },
): (match: Range) => Surroundings {
  const [numbers, addresses, shortcodes, texts, links] = [
    overlapsIn(text, NUMBER),
    overlapsIn(text, ADDRESS),
    overlapsIn(text, SHORTCODE),
    overlapsIn(text, SHORTCODE_TEXT),
    overlapsIn(text, SHORTCODE_ADDRESS),
  ];
  return (match) => {
    const found = text.slice(match.start, match.end);
    const isCut = (range: Range) => !covers(match, range);
    const holds = (range: Range) => covers(range, match);
    const isInShortcode = !isAddress && shortcodes(match).some(isCut);
    const link = isAddress ? { start: 0, end: text.length } : isInShortcode && links(match).find(holds);
    const cut = link ? [link] : addresses(match).filter(isCut);
    const breaksAddress = cut.some(
      ({ start, end }) =>
        !holds({ start, end }) ||
        !namesAddress(text.slice(start, match.start), found, text.slice(match.end, end), siteHost),
    );
    // A phone number stays that number after an area code.
    const mayFollowCode =
      isPhoneNumber(found) && !GROUPS_OF_THOUSANDS.test(found) && /[\s.‑-]/.test(text[match.start - 1] ?? '');
    const breaksNumber =
      cut.length === 0 &&
      numbers(match).some(({ start, end }) => match.end < end || (start < match.start && !mayFollowCode));
    const breaksShortcode = isInShortcode && !link && !texts(match).some(holds);
    return {
      skip: breaksShortcode ? 'shortcode' : breaksAddress ? 'address' : breaksNumber ? 'number' : undefined,
      isInAddress: cut.length > 0,
      isInShortcode,
    };
  };
}

const covers = (outer: Range, inner: Range): boolean => outer.start <= inner.start && inner.end <= outer.end;

/** Whether `found` is the whole address, its host, or its start up to a slash. */
function namesAddress(before: string, found: string, after: string, siteHost: string): boolean {
  const isAddress = found.search(ADDRESS) === 0 || found === '/';
  const endsAtBreak = /^($|[/?#&,\s]|:\d)/.test(after) || found.endsWith('/');
  if (!isAddress || !endsAtBreak) return false;
  // Another site may have a page with the same path. A srcset has several addresses.
  const lead = before.slice(before.search(/[^\s,]*$/)).toLowerCase();
  if (/^[/#](?!\/)/.test(found)) return ['', siteHost].includes(lead.replace(/^(https?:)?\/\//, ''));
  return /^$|^\w+:$|(^|\/\/)(www\.)?$|^[^/]*@$/.test(lead);
}

/** Gives the matches of `pattern` that overlap a range. It goes through them once, so the ranges must come in order. */
function overlapsIn(text: string, pattern: RegExp): (range: Range) => Range[] {
  const all = [...text.matchAll(pattern)].map(({ 0: found, index }) => ({
    start: index,
    end: index + found.length,
  }));
  let first = 0;
  return ({ start, end }) => {
    while ((all[first]?.end ?? Number.POSITIVE_INFINITY) <= start) first++;
    let last = first;
    while ((all[last]?.start ?? end) < end) last++;
    return all.slice(first, last);
  };
}
