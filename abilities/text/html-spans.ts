import { type Token, Tokenizer, TokenizerMode } from 'parse5';

/** The attributes that people read, and those that hold an address. */
const TEXT_ATTRIBUTES = /^(alt|title|aria-label|placeholder)$/;
const ADDRESS_ATTRIBUTES = /^(href|src|srcset|poster|cite|action|data-(link|full-url))$/;
const CODE_ELEMENTS = /^(script|style)$/;

/** A part of some HTML that is no markup. An attribute's span is its value, with any quotes. */
export interface Span {
  readonly kind: 'text' | 'code' | 'attribute' | 'address';
  readonly start: number;
  readonly end: number;
}

/** In the order of the source. */
export function spansOf(html: string): Span[] {
  const spans: Span[] = [];
  let [position, isInCode] = [0, false];
  const skip = (start: number, end: number) => {
    if (start > position) spans.push({ kind: isInCode ? 'code' : 'text', start: position, end: start });
    [position, isInCode] = [end, false];
  };
  const skipToken = ({ location }: Token.Token) => skip(location?.startOffset ?? 0, location?.endOffset ?? 0);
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

function attributeSpans({ location }: Token.TagToken, html: string): Span[] {
  return Object.entries(location?.attrs ?? {}).flatMap(([name, { startOffset, endOffset: end }]) => {
    const kind = TEXT_ATTRIBUTES.test(name)
      ? 'attribute'
      : ADDRESS_ATTRIBUTES.test(name)
        ? 'address'
        : undefined;
    const lead = /^[^=]+=\s*/.exec(html.slice(startOffset, end))?.[0];
    return kind && lead ? [{ kind, start: startOffset + lead.length, end } as const] : [];
  });
}
