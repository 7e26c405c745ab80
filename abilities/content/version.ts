import type { AbilityContext } from '../../src/writes/context.js';
import type { Post } from '../records/posts/record.js';
import { refusal } from '../support/refusal.js';

const KEPT_MS = 24 * 3_600_000;

/** The state of a post that a caller has read. */
export interface Expected {
  readonly modified: string;
  /** Undefined if only the time is known. */
  readonly version: string | undefined;
}

/**
 * A post's modified time, which also serves as its version. WordPress's time stands for the first state that was
 * read with it. Any other state of the same second gets its version added, as a fraction.
 */
export async function modifiedOf(
  { id, details: { modified, version } }: Post,
  { site: { memory } }: AbilityContext,
): Promise<string> {
  const first = await memory.get(keyOf(id, modified));
  if (first !== undefined && first !== version) return `${modified}.${version}`;
  await memory.set(keyOf(id, modified), version, KEPT_MS);
  return modified;
}

export async function expectedFrom(
  id: number,
  typed: string,
  { site: { memory } }: AbilityContext,
): Promise<Expected> {
  const [modified = '', fraction] = typed.trim().replace(' ', 'T').split('.');
  return { modified, version: fraction ?? (await memory.get(keyOf(id, modified))) };
}

export function requireExpected({ details }: Post, { modified, version = details.version }: Expected): void {
  if (modified === details.modified && version === details.version) return;
  throw refusal(
    'edit_conflict',
    `It was saved at ${details.modified}, after the read that you expected`,
    'Read it again with wp/get-content, and make your change to what is there now.',
  );
}

const keyOf = (id: unknown, modified: string): string => `post version ${id} ${modified}`;
