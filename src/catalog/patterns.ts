import { messageOf, UsageError } from '../util/errors.js';
import { canonicalName } from './names.js';

export interface NamePattern {
  readonly source: string;
  /** The one name that it matches, if it has no wildcard. */
  readonly exact: string | undefined;
  matches(name: string): boolean;
}

/** Compiles an exact name in either spelling, a `*` wildcard or a `/regex/`. */
export function namePattern(source: string): NamePattern {
  const literal = /^\/(.+)\/(i?)$/s.exec(source);
  if (literal) {
    const regex = compile(source, literal[1] ?? '', literal[2]);
    return { source, exact: undefined, matches: (name) => regex.test(name) };
  }
  const text = canonicalName(source);
  if (!text.includes('*')) return { source, exact: text, matches: (name) => name.toLowerCase() === text };
  const parts = text.split(/\*+/).map((part) => part.replace(/[^a-z0-9]/g, '\\$&'));
  const regex = new RegExp(`^${parts.join('.*')}$`, 'i');
  return { source, exact: undefined, matches: (name) => regex.test(name) };
}

function compile(source: string, body: string, flags: string | undefined): RegExp {
  try {
    return new RegExp(body, flags);
  } catch (error) {
    throw new UsageError(`${source} is not a valid pattern: ${messageOf(error)}`);
  }
}
