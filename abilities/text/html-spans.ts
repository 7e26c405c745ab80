import { type Token, Tokenizer, TokenizerMode } from 'parse5';
import type { Range } from './splice.js';

/** The attributes that people read, those that hold an address, and those whose use only a script knows. */
const ATTRIBUTES = [
  ['attribute', /^(alt|title|aria-label|placeholder)$/],
  ['address', /^(href|src|srcset|poster|cite|action|data|data-(link|full-url))$/],
  ['code', /^(value|content|style|on\w+|data-.*)$/],
] as const;
const CODE_ELEMENTS = /^(script|style)$/;
const INLINE_ELEMENTS = /^(a|abbr|b|bdi|code|del|em|font|i|ins|kbd|mark|s|small|span|strong|sub|sup|u|wbr)$/;

/** A part of some HTML that is no markup. */
export interface Span {
  readonly kind: 'text' | 'code' | 'attribute' | 'address';
  /** Text goes on across tags such as `<b>`, so it may have several. An attribute has its value, with any quotes. */
  readonly pieces: [Range, ...Range[]];
}

export function spansOf(html: string): Span[] {
  const spans: Span[] = [];
  let [position, isInCode] = [0, false];
  let open: Span | undefined;
  const skip = (start: number, end: number, isInline = false) => {
    const piece = { start: position, end: start };
    if (start > position && open) open.pieces.push(piece);
    else if (start > position) {
      open = { kind: isInCode ? 'code' : 'text', pieces: [piece] };
      spans.push(open);
    }
    if (!isInline) open = undefined;
    [position, isInCode] = [end, false];
  };
  const skipToken = (token: Token.Token) =>
    skip(
      token.location?.startOffset ?? 0,
      token.location?.endOffset ?? 0,
      'tagName' in token && isInline(token),
    );
  const ignore = () => {};
  const tokenizer: Tokenizer = new Tokenizer(
    { sourceCodeLocationInfo: true },
    {
      onStartTag(tag) {
        skipToken(tag);
        spans.push(...attributeSpans(tag, html));
        isInCode = CODE_ELEMENTS.test(tag.tagName);
        if (isInCode) tokenizer.state = TokenizerMode.RAWTEXT;
      },
      onEndTag: skipToken,
      onComment: skipToken,
      onDoctype: skipToken,
      onEof: () => skip(html.length, html.length),
      onCharacter: ignore,
      onNullCharacter: ignore,
      onWhitespaceCharacter: ignore,
    },
  );
  tokenizer.write(html, true);
  return spans;
}

/** A footnote's number is no part of the word before it. */
const isInline = ({ tagName, attrs }: Token.TagToken): boolean =>
  INLINE_ELEMENTS.test(tagName) && !attrs.some(({ name }) => name === 'data-fn');

function attributeSpans({ location }: Token.TagToken, html: string): Span[] {
  return Object.entries(location?.attrs ?? {}).flatMap(([name, { startOffset, endOffset: end }]): Span[] => {
    const [kind] = ATTRIBUTES.find(([, names]) => names.test(name)) ?? [];
    const lead = /^[^=]+=\s*/.exec(html.slice(startOffset, end))?.[0];
    return kind && lead ? [{ kind, pieces: [{ start: startOffset + lead.length, end }] }] : [];
  });
}
