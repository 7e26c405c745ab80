import { isObject } from '../util/json.js';

export interface Image {
  readonly data: string;
  readonly mimeType: string;
}

/** How the base64 of each format that models accept begins. */
const FORMATS = { iVBORw0KGgo: 'image/png', '/9j/': 'image/jpeg', R0lGOD: 'image/gif', UklGR: 'image/webp' };
const MAX_IMAGES = 4;
const MAX_BASE64_LENGTH = 5 * 1024 * 1024;
const MAX_DEPTH = 4;

/** Takes base64 images out of a result, where they would be thousands of tokens that no model can see. */
export function liftImages(value: unknown): { value: unknown; images: Image[] } {
  const images: Image[] = [];
  const lift = (text: string): string => {
    const image = images.length < MAX_IMAGES ? readImage(text) : undefined;
    return image ? `[image ${images.push(image)}]` : text;
  };
  const visit = (node: unknown, depth: number): unknown => {
    if (Array.isArray(node) && depth < MAX_DEPTH) return node.map((item) => visit(item, depth + 1));
    if (!isObject(node) || depth >= MAX_DEPTH) return node;
    // Elsewhere such text is content, which an agent may have to write back as it was.
    const declared = Object.entries(node).some(
      ([key, kind]) => /type|mime/i.test(key) && typeof kind === 'string' && /^image($|\/)/.test(kind),
    );
    const entries = Object.entries(node).map(([key, child]) => [
      key,
      declared && typeof child === 'string' ? lift(child) : visit(child, depth + 1),
    ]);
    return Object.fromEntries(entries);
  };
  const lifted = visit(value, 0);
  return { value: images.length > 0 ? lifted : value, images };
}

function readImage(text: string): Image | undefined {
  const data = text.replace(/^data:image\/[\w+.-]+;base64,/, '');
  const mimeType = Object.entries(FORMATS).find(([start]) => data.startsWith(start))?.[1];
  const isBase64 = data.length <= MAX_BASE64_LENGTH && data.length % 4 === 0 && !/[^A-Za-z0-9+/=]/.test(data);
  return mimeType && isBase64 ? { data, mimeType } : undefined;
}
