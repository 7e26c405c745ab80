import { decodeHTML } from 'entities/decode';
import type { JsonObject } from '../../src/util/json.js';

/** WordPress stores the names of terms, users, menus and the site with entities. */
export function decoded(record: JsonObject, ...keys: string[]): JsonObject {
  const texts = keys.flatMap((key) =>
    typeof record[key] === 'string' ? [[key, decodeHTML(record[key])]] : [],
  );
  return { ...record, ...Object.fromEntries(texts) };
}

/** WordPress would strip from a name whatever looks like a tag. */
export function encodeName(name: string): string {
  return name.replaceAll('<', '&lt;').replaceAll('>', '&gt;');
}

/** A name as WordPress stores it, which is what it searches. */
export function storedName(name: string): string {
  return encodeName(decodeHTML(name).replaceAll('&', '&amp;'));
}

/** A title is HTML. This decodes the entities that change nothing if the title is sent back without them. */
export function readableTitle(html: unknown): string {
  return String(html ?? '').replace(/&#?\w+;/g, (entity, at: number, title: string) => {
    const character = decodeHTML(entity);
    const next = title.slice(at + entity.length);
    const startsMarkup = character === '<' ? /^\S/.test(next) : character === '&' && /^#?\w+;/.test(next);
    return startsMarkup ? entity : character;
  });
}

export function plainText(html: unknown): string {
  return decodeHTML(String(html ?? '').replace(/<!--.*?-->|<[^<>]*>/gs, ' '))
    .replace(/\s+/g, ' ')
    .trim();
}
