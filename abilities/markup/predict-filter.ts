import { valuesOf } from '../blocks/attribute-json.js';
import { blocksIn, parseBlocks, shortName } from '../blocks/tree.js';
import { type AllowedHtml, PROTOCOLS, STYLE_PROPERTY, URL_ATTRIBUTES } from './allowed-html.js';
import { declarationsOf } from './compare.js';

/** WordPress's filter is no HTML parser. To it, a tag is whatever stands between angle brackets. */
const COMMENT_OR_TAG = /<!--.*?(?:-->|$)|<[^<>]*>/gs;
const TAG = /^<\s*(?<closer>\/\s*)?(?<name>[a-z0-9-]+)(?<attributes>[^>]*)>$/i;
const NESTED = String.raw`\((?:[^()]|\((?:[^()]|\([^()]*\))*\))*\)`;
const SAFE_FUNCTION = new RegExp(String.raw`\b(?:var|calc|min|max|minmax|clamp|repeat)${NESTED}`, 'g');
const GRADIENT = /^(repeating-)?(linear|radial|conic)-gradient\(([^()]|rgba?\([^()]*\))*\)$/;
const TAKES_URL = /^(background(-image)?|cursor|filter|--.*)$/;

interface Attribute {
  readonly name: string;
  readonly value: string;
}

/** What WordPress's HTML filter would remove from `html`, as it is set up without plugins. */
export async function predictRemovals(html: string, allowed: AllowedHtml): Promise<string[]> {
  if (!html.includes('<')) return [];
  const { parseFragment } = await import('parse5');
  const attributesIn = (text: string): readonly Attribute[] | undefined => {
    const [element] = parseFragment(`<x-tag${text}>`).childNodes;
    return element && 'attrs' in element ? element.attrs : undefined;
  };

  const inTag = (token: string): string[] => {
    const { closer, name: typed, attributes = '' } = TAG.exec(token)?.groups ?? {};
    if (!typed) return /^<(\/[^a-z]|![a-z])/.test(token) ? [] : [`the text ${token}`];
    const name = typed.toLowerCase();
    const permitted = allowed.get(name);
    if (!permitted) return closer ? [] : [`<${name}>`];
    const found = closer ? [] : attributesIn(attributes);
    if (!found) return [`the attributes of <${name}>`];
    if (name === 'object' && !closer && !found.some(({ value }) => value === 'application/pdf'))
      return ['<object>'];
    return found
      .flatMap((attribute) => inAttribute(attribute, permitted))
      .map((part) => `${part} of <${name}>`);
  };
  const inText = (text: string): string[] =>
    [...text.matchAll(COMMENT_OR_TAG)].flatMap(([token]) => (token.startsWith('<!--') ? [] : inTag(token)));

  const inBlocks = blocksIn(parseBlocks(html)).flatMap((block) =>
    valuesOf(block).flatMap(({ path, value }) =>
      path.join('.') === 'style.css'
        ? `the custom CSS of the block ${shortName(block.name)}`
        : inText(String(value)),
    ),
  );
  return [...inText(html), ...inBlocks];
}

function inAttribute({ name, value }: Attribute, permitted: ReadonlySet<string>): string[] {
  if (!permitted.has(/^data-[\w-]+$/.test(name) ? 'data-*' : name)) return [name];
  if (name === 'download') return value === '' ? [] : [name];
  if (URL_ATTRIBUTES.has(name)) return hasAllowedProtocol(value) ? [] : [name];
  return name === 'style'
    ? declarationsOf(value)
        .filter((each) => !isSafeStyle(...each))
        .map(([key]) => key)
    : [];
}

/** Whatever comes before the first colon counts as a protocol, unless a query has begun. */
function hasAllowedProtocol(url: string): boolean {
  const protocol = /^([^:]*):/.exec(url)?.[1];
  return protocol === undefined || protocol.includes('/?') || PROTOCOLS.has(protocol.trim().toLowerCase());
}

function isSafeStyle(property: string, value: string): boolean {
  if (!STYLE_PROPERTY.test(property)) return false;
  if (/^(background|--)/.test(property) && GRADIENT.test(value)) return true;
  const withoutUrls = value.replace(/url\(\s*['"]?([^)]+)\)/g, (call, url) =>
    TAKES_URL.test(property) && hasAllowedProtocol(url) ? '' : call,
  );
  return !/[\\(&=}]|\/\*/.test(withoutUrls.replace(SAFE_FUNCTION, ''));
}
