import { escapeText, escapeUTF8 } from 'entities';
import type { Rewrite } from '../documents/format.js';
import { type Span, spansOf } from './html-spans.js';
import { anySpellingOf, isPhoneNumber, patternOf, withPhoneNumber } from './pattern.js';
import type { TextQuery } from './query.js';
import { type Reading, readPieces, type Splice, spliced } from './splice.js';
import { type Skip, surroundingsIn } from './surroundings.js';

const CONTEXT_LENGTH = 30;
const PHONE_LINK = /^(tel|sms|fax|callto):/i;
/** Words cannot take the place of a host. */
const MAY_BE_ADDRESS = /^[^\s/]+$|^[^\s/]*\//;
const MAY_BE_SYNTAX = /<[a-z/!?]|\\/i;

export interface Match {
  /** The match with the text around it. */
  readonly excerpt: string;
  readonly isInAddress: boolean;
}

/** Replaces a text in the fields of one record, and notes what it has changed and what it has left. */
export class Replacer {
  readonly matches: Match[] = [];
  readonly skipped: Skip[] = [];
  readonly #find: string;
  readonly #pattern: RegExp;
  readonly #anySpelling: RegExp | undefined;
  readonly #replacement: string;
  readonly #siteHost: string;

  constructor(query: TextQuery, replacement: string, siteHost: string) {
    this.#find = query.find;
    this.#pattern = patternOf(query);
    this.#anySpelling = isPhoneNumber(query.find) ? anySpellingOf(query.find) : undefined;
    this.#replacement = replacement;
    this.#siteHost = siteHost;
  }

  readonly replace: Rewrite = (value, kind) => {
    if (kind === 'code' && value.match(this.#pattern)) this.skipped.push('code');
    if (kind === 'setting' || kind === 'code') return value;
    const splices =
      kind === 'html'
        ? spansOf(value).flatMap((span) => this.#inSpan(value, span))
        : this.#inText({ text: value, sourceOf: (range) => range }, kind === 'address', String);
    return spliced(value, splices);
  };

  /** For a plugin's string that has no markup. It may still be printed as HTML, or have its backslashes stripped. */
  replaceInData(value: string): string {
    if (this.#replacement === this.#find || !MAY_BE_SYNTAX.test(this.#replacement))
      return this.replace(value, 'plain');
    if (value.match(this.#pattern)) this.skipped.push('escaping');
    return value;
  }

  #inSpan(html: string, { kind, pieces }: Span): Splice[] {
    if (kind === 'text') return this.#inText(readPieces(html, pieces), false, escapeText);
    const source = html.slice(pieces[0].start, pieces[0].end);
    if (kind === 'code') return [{ ...pieces[0], text: this.replace(source, kind) }];
    const [, quote = '', value = ''] = /^(["']?)(.*)\1$/s.exec(source) ?? [];
    const encode = (text: string) => escapeUTF8(text).replaceAll('&apos;', quote === "'" ? '&#039;' : "'");
    const reading = readPieces(value, [{ start: 0, end: value.length }]);
    const next = spliced(value, this.#inText(reading, kind === 'address', encode));
    return next === value ? [] : [{ ...pieces[0], text: `${quote || '"'}${next}${quote || '"'}` }];
  }

  #inText({ text, sourceOf }: Reading, isAddress: boolean, encode: (text: string) => string): Splice[] {
    const found = [...text.matchAll(this.#pattern)];
    const spellings = this.#anySpelling ? (text.match(this.#anySpelling)?.length ?? 0) : 0;
    const link =
      isAddress &&
      spellings > 0 &&
      PHONE_LINK.test(text) &&
      withPhoneNumber(text, this.#find, this.#replacement);
    const whole = link && sourceOf({ start: 0, end: text.length });
    if (link && whole) {
      this.matches.push({ excerpt: text, isInAddress: true });
      return [{ ...whole, text: encode(link) }];
    }
    if (spellings > found.length) this.skipped.push('spelling');
    if (found.length === 0) return [];

    const surroundingsOf = surroundingsIn(text, { isAddress, siteHost: this.#siteHost });
    return found.flatMap(({ 0: { length }, index: start }) => {
      const end = start + length;
      const { skip, isInAddress, isInShortcode } = surroundingsOf({ start, end });
      const source = sourceOf({ start, end });
      if (skip || !source || (isInAddress && !MAY_BE_ADDRESS.test(this.#replacement))) {
        this.skipped.push(skip ?? (source ? 'address' : 'formatting'));
        return [];
      }
      const excerpt = text.slice(Math.max(0, start - CONTEXT_LENGTH), end + CONTEXT_LENGTH);
      this.matches.push({ excerpt, isInAddress });
      const encoded = encode(isInAddress ? encodeForAddress(this.#replacement) : this.#replacement);
      return { ...source, text: isInShortcode ? encodeForShortcode(encoded) : encoded };
    });
  }
}

/** The replacement may be a whole address, so only what none can hold is encoded. */
const encodeForAddress = (text: string): string => text.replace(/[\s"<>\\^`{|}]/g, encodeURIComponent);

const encodeForShortcode = (text: string): string =>
  text.replace(/["'[\]]/g, (character) => `&#${character.charCodeAt(0)};`);
