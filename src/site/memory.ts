import { createHash } from 'node:crypto';
import type { Store } from '../store/store.js';

/** Small values that are kept for a site between calls and processes. */
export interface SiteMemory {
  get(key: string): Promise<string | undefined>;
  set(key: string, value: string, ttlMs: number): Promise<void>;
}

/** What is remembered only sharpens an answer, so a store that is down reads as an empty one. */
export function siteMemory(store: Store, site: string): SiteMemory {
  const keyOf = (key: string) => `memory-v1/${createHash('sha256').update(`${site} ${key}`).digest('hex')}`;
  return {
    get: (key) => store.get(keyOf(key)).catch(() => undefined),
    set: (key, value, ttlMs) => store.set(keyOf(key), value, ttlMs).catch(() => {}),
  };
}
