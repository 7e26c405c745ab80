import { asObject, isObject, type JsonObject } from '../../src/util/json.js';

/** The values of Elementor's version 4 widgets. Each takes the stored value, so that what it does not set stays. */

export const typed = ($$type: string, value: unknown): JsonObject => ({ $$type, value });

export function atomicText(html: string, stored?: unknown): JsonObject {
  const type = String(asObject(stored).$$type ?? 'html-v3');
  if (!type.startsWith('html-')) return typed(type, html);
  // `children` repeats the inline elements of the old text, for the editor's navigator.
  return typed(type, { content: type === 'html-v2' ? html : typed('string', html), children: [] });
}

export const atomicLink = (url: string, stored?: unknown): JsonObject =>
  typed('link', {
    ...asObject(asObject(stored).value),
    destination: typed('url', url),
    tag: typed('string', 'a'),
  });

/** Elementor takes either an id or an address, and never both. */
export function atomicImage({ id, url, alt }: JsonObject, stored?: unknown): JsonObject {
  const source = id
    ? { id: typed('image-attachment-id', id), url: null }
    : { id: null, url: typed('url', url), ...(alt ? { alt: typed('string', alt) } : {}) };
  const rest = { size: typed('string', 'full'), ...asObject(asObject(stored).value) };
  return typed('image', { ...rest, src: typed('image-src', source) });
}

export const atomicScalar = (value: unknown, stored?: unknown): unknown =>
  isObject(value) ? value : typed(String(asObject(stored).$$type ?? typeof value), value);
