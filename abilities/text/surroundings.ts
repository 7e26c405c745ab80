/** Why a match is left as it is. */
export const SKIPS = {
  address:
    'in the address of a file or of a page of this site, which would break; give find with a slash to change it',
  shortcode: "in a shortcode's name or settings",
  code: 'in a script or a style sheet',
  formatting: 'with formatting inside it',
  spelling: 'written with other spaces, dots or brackets, which need a call of their own',
};

export type Skip = keyof typeof SKIPS;

const BARE_ADDRESS = /https?:\/\/\S+/gi;
const SHORTCODE = /\[\/?[a-z][a-z\d_-]*(?:\s+[\w-]+=[^\]]*|\s*\/?)\]/g;
const SHORTCODE_TEXT =
  /(?<=\s(?:title|text|label|caption|alt|url|link|href|phone|email|to)=)(?:"[^"]*"|'[^']*')/g;
const FILE = /\/wp-content\/|\.(jpe?g|png|gif|webp|avif|svg|pdf|mp[34]|webm|zip)\b/i;

interface Range {
  readonly start: number;
  readonly end: number;
}

export interface Surroundings {
  readonly skip: Skip | undefined;
  readonly isInAddress: boolean;
  /** What the replacement needs there, besides the escaping of its field. */
  encode(text: string): string;
}

/** What a match stands in. `isAddress` says that all of `text` is one. */
export function surroundingsOf(
  text: string,
  match: Range,
  { isAddress, find, siteHost }: { isAddress: boolean; find: string; siteHost: string },
): Surroundings {
  const around = (pattern: RegExp, holds: (found: Range) => boolean) =>
    [...text.matchAll(pattern)].find(({ 0: found, index }) =>
      holds({ start: index, end: index + found.length }),
    )?.[0];
  const address = isAddress
    ? text
    : around(BARE_ADDRESS, ({ start, end }) => start <= match.start && match.end <= end);
  const isInShortcode =
    !isAddress &&
    around(
      SHORTCODE,
      ({ start, end }) =>
        start < match.end && match.start < end && !(match.start <= start && end <= match.end),
    );
  const isInItsText = around(SHORTCODE_TEXT, ({ start, end }) => start < match.start && match.end < end);
  const namesAddress = /\/|^[\w-]+(\.[\w-]+)*\.[a-z]{2,}(:\d+)?$/i.test(find);
  const wouldBreak =
    address !== undefined && !namesAddress && (FILE.test(address) || isOwn(address, siteHost));
  return {
    skip: wouldBreak ? 'address' : isInShortcode && !isInItsText ? 'shortcode' : undefined,
    isInAddress: address !== undefined,
    encode: (replacement) =>
      isInShortcode
        ? replacement.replace(/["'[\]]/g, (character) => `&#${character.charCodeAt(0)};`)
        : replacement,
  };
}

function isOwn(address: string, siteHost: string): boolean {
  const base = `https://${siteHost}/`;
  return URL.canParse(address, base) && new URL(address, base).host === siteHost;
}
