import { decodeHTMLStrict, escapeText, escapeUTF8 } from 'entities';
import { visit } from 'jsonc-parser';
import { attributeJson, attributesOf, type Delimiter, delimitersIn } from '../markup/delimiters.js';
import { kindOfValue, type ValueKind } from './attributes.js';
import { type Span, spansOf } from './html-spans.js';
import { patternOf, phonePatternOf } from './pattern.js';
import type { TextQuery } from './query.js';
import { decodeWithOffsets, type Splice, spliced } from './splice.js';
import { type Skip, surroundingsOf } from './surroundings.js';

const CONTEXT_LENGTH = 30;
const INLINE_TAG = /<\/?(?:a|b|i|u|s|em|strong|span|mark|code|sub|sup)\b[^<>]*>/gi;

export interface Match {
  /** The match with the text around it. */
  readonly excerpt: string;
  readonly isInAddress: boolean;
}

/** How one piece of text is stored. */
interface Encoding {
  readonly hasEntities: boolean;
  readonly isAddress: boolean;
  encode(text: string): string;
}

/** Replaces a text in the fields of one record, and notes what it has changed and what it has left. */
export class Replacer {
  readonly matches: Match[] = [];
  readonly skipped: Skip[] = [];
  readonly #query: TextQuery;
  readonly #pattern: RegExp;
  readonly #phonePattern: RegExp | undefined;
  readonly #replacement: string;
  readonly #siteHost: string;

  constructor(query: TextQuery, replacement: string, siteHost: string) {
    this.#query = query;
    this.#pattern = patternOf(query);
    this.#phonePattern = phonePatternOf(query.find);
    this.#replacement = replacement;
    this.#siteHost = siteHost;
  }

  replace(value: string, kind: ValueKind): string {
    if (kind === 'setting') return value;
    if (kind !== 'html')
      return this.#inText(value, { hasEntities: false, isAddress: kind === 'address', encode: String });
    const splices: Splice[] = [];
    let start = 0;
    const addHtmlUpTo = (end: number) =>
      splices.push({ start, end, text: this.#inHtml(value.slice(start, end)) });
    for (const delimiter of delimitersIn(value)) {
      addHtmlUpTo(delimiter.index);
      start = delimiter.index + delimiter.text.length;
      splices.push({ start: delimiter.index, end: start, text: this.#inDelimiter(delimiter) });
    }
    addHtmlUpTo(value.length);
    return spliced(value, splices);
  }

  /** Only the strings that change are written again. */
  #inDelimiter(delimiter: Delimiter): string {
    const { text, json, name } = delimiter;
    if (!json || !attributesOf(delimiter)) return text;
    const splices: Splice[] = [];
    visit(json, {
      onLiteralValue: (value, offset, length, _line, _column, path) => {
        const next =
          typeof value === 'string'
            ? this.replace(value, kindOfValue(path(), value, !name.includes('/')))
            : value;
        const start = text.indexOf('{') + offset;
        if (next !== value) splices.push({ start, end: start + length, text: attributeJson(next) });
      },
    });
    return spliced(text, splices);
  }

  #inHtml(html: string): string {
    const spans = spansOf(html);
    const count = (text: string) => decodeHTMLStrict(text).match(this.#pattern)?.length ?? 0;
    if (count(html.replace(INLINE_TAG, '')) > count(html.replace(INLINE_TAG, '\0')))
      this.skipped.push('formatting');
    return spliced(
      html,
      spans.map((span) => ({ ...span, text: this.#inSpan(html.slice(span.start, span.end), span) })),
    );
  }

  #inSpan(source: string, { kind }: Span): string {
    if (kind === 'text')
      return this.#inText(source, { hasEntities: true, isAddress: false, encode: escapeText });
    if (kind === 'code') {
      if (source.match(this.#pattern)) this.skipped.push('code');
      return source;
    }
    const [, quote = '', value = ''] = /^(["']?)(.*)\1$/s.exec(source) ?? [];
    const encode = (text: string) => escapeUTF8(text).replaceAll('&apos;', quote === "'" ? '&#039;' : "'");
    const next = this.#inText(value, { hasEntities: true, isAddress: kind === 'address', encode });
    return next === value ? source : `${quote || '"'}${next}${quote || '"'}`;
  }

  #inText(source: string, { hasEntities, isAddress, encode }: Encoding): string {
    const { text, offsetOf } = hasEntities ? decodeWithOffsets(source) : { text: source, offsetOf: Number };
    const phone = isAddress && /^tel:/i.test(text) && !text.match(this.#pattern) && this.#phonePattern;
    const spellings = isAddress ? 0 : (text.match(this.#phonePattern ?? this.#pattern)?.length ?? 0);
    if (spellings > (text.match(this.#pattern)?.length ?? 0)) this.skipped.push('spelling');
    const splices = [...text.matchAll(phone || this.#pattern)].flatMap(({ 0: found, index }) => {
      const end = index + found.length;
      const around = surroundingsOf(
        text,
        { start: index, end },
        { isAddress, find: this.#query.find, siteHost: this.#siteHost },
      );
      if (around.skip) {
        this.skipped.push(around.skip);
        return [];
      }
      this.matches.push({
        excerpt: text.slice(Math.max(0, index - CONTEXT_LENGTH), end + CONTEXT_LENGTH),
        isInAddress: around.isInAddress,
      });
      const replacement = phone ? this.#replacement.replace(/[\s()./-]/g, '') : this.#replacement;
      return [
        {
          start: offsetOf(index),
          end: offsetOf(end),
          text: around.encode(encode(around.isInAddress ? encodeForAddress(replacement) : replacement)),
        },
      ];
    });
    return spliced(source, splices);
  }
}

/** The replacement may be a whole address, so only what none can hold is encoded. */
const encodeForAddress = (text: string): string => text.replace(/[\s"<>\\^`{|}]/g, encodeURIComponent);
