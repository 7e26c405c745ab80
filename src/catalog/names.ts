import { createHash } from 'node:crypto';

export const DEFAULT_MAX_NAME_LENGTH = 48;
const SUFFIX_LENGTH = 10;

/** `namespace/name` in lower case, from that spelling or from `namespace__name`. */
export function canonicalName(typed: string): string {
  const name = typed.trim().toLowerCase();
  return name.includes('/') ? name : name.replace('__', '/');
}

/**
 * The ability's name as a tool. WordPress allows no underscore in a name, so the plain form cannot collide,
 * and the single underscore before a suffix cannot occur in it.
 */
export function toolName(abilityName: string, maxLength = DEFAULT_MAX_NAME_LENGTH): string {
  const plain = abilityName.replace('/', '__');
  // Gemini wants a letter first.
  if (plain.length <= maxLength && /^[a-z][a-z0-9-]*\/[a-z0-9-]+$/.test(abilityName)) return plain;
  return shortenedName(plain, maxLength, abilityName);
}

/** A name that every provider takes: as much of `text` as fits, and a hash of `identity`. */
export function shortenedName(text: string, maxLength: number, identity = text): string {
  const readable = text.replace(/[^a-zA-Z0-9_-]/g, '_').replace(/^(?![a-zA-Z])/, 'a');
  const suffix = createHash('sha256').update(identity).digest('hex').slice(0, SUFFIX_LENGTH);
  return `${readable.slice(0, maxLength - SUFFIX_LENGTH - 1)}_${suffix}`;
}
