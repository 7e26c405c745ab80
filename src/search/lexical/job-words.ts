import { isStopWord } from './words.js';

/** Things that people give a name or a text of their own, which may be about anything. */
const CONTAINER =
  /^(page|post|article|draft|announcement|story|item|comment|category|subcategory|tag|link|menu|plugin|theme|image|photo|picture|logo|pdf|block|section|heading|button|paragraph|template|pattern)s?$/;
const INTRODUCES_TEXT =
  /^(about|titled|entitled|called|named|saying|says|announcing|explaining|mentioning|mentions?|mentioned|describing|tips)$/;
const LINKS_TO_TEXT = /^(on|for|that|of|with|where|listing|showing)$/;
const QUALIFIERS = new Set(
  `latest newest oldest recent recently lately last next first old now today tomorrow yesterday tonight week month
  year ago again still yet already currently properly quickly only more most few many much other everything`.split(
    /\s+/,
  ),
);
/** "Refund policy page" has two words before its container. */
const LONGEST_NAME = 2;

/**
 * The words that say what a job is, without those that only name or fill something: "write a post about
 * coupons" and "edit the shipping page" need no shop.
 */
export function jobWords(words: readonly string[]): string[] {
  const isContainer = (at: number) => CONTAINER.test(words[at] ?? '');
  const end = words.findIndex(
    (word, at) =>
      (at > 1 || /^(blog|write|post)$/.test(words[at - 1] ?? '')) &&
      (INTRODUCES_TEXT.test(word) ||
        (LINKS_TO_TEXT.test(word) && isContainer(at - 1)) ||
        (word === 'to' && words[at - 1] === 'link')),
  );
  const kept = end < 0 ? words : words.slice(0, end);
  const isName = (at: number) => {
    const following = kept.slice(at + 1, at + 1 + LONGEST_NAME);
    const gap = following.findIndex((word) =>
      /^(page|post|article|announcement|plugin|theme|menu|section|pdf|template|widget|pattern|block)$/.test(
        word,
      ),
    );
    return at > 0 && gap >= 0 && !following.slice(0, gap).some(isStopWord) && !isContainer(at);
  };
  return kept.filter((word, at) => isStopWord(word) || !isName(at));
}

/** A query without its quotations, addresses and capitalised names. */
export function withoutNames(query: string): string {
  return query
    .replace(/"[^"]*"|“[^”]*”|(?<=\s)'[^']*'(?!\w)|\S+@\S+|\w+:\/\/\S+/g, ' ')
    .replace(/(?<=[\p{Ll},] )\p{Lu}\p{Ll}+(?![\p{L}])(?: \p{Lu}\p{Ll}+)*/gu, ' ');
}

/** A number that is no HTTP status, or a word of time or degree, which fits any job and so says nothing of what a site can do. */
export function isQualifier(word: string): boolean {
  return QUALIFIERS.has(word) || /^(?!(301|302|404)$)\d+$/.test(word);
}
