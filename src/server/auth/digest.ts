import { createHash } from 'node:crypto';

/** For secrets that are random and long, which need neither salt nor stretching. Comparing digests leaks no timing. */
export function digestOf(secret: string): string {
  return createHash('sha256').update(secret).digest('hex');
}
