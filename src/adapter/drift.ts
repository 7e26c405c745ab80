import { existsSync } from 'node:fs';
import type { Snapshot } from '../catalog/snapshot.js';
import { driftOf, type Pin, pinOf } from '../policy/lock.js';
import type { Site } from '../sessions/site.js';
import { type Lock, readLock, writeLock } from './lock-file.js';

/** An ability that differs from what an admin accepted. */
export interface Drift {
  readonly site: string;
  readonly name: string;
  readonly change: string;
  readonly before: Pin | undefined;
  readonly after: Pin;
}

export function findDrift(path: string, site: Site, snapshot: Snapshot): Drift[] {
  const pins = lockAt(path).get(site.name) ?? new Map<string, Pin>();
  return snapshot.abilities.flatMap((ability) => {
    const { name } = ability;
    const change = ability.origin.shipped ? undefined : driftOf(ability, pins);
    return change ? [{ site: site.name, name, change, before: pins.get(name), after: pinOf(ability) }] : [];
  });
}

/** Pins each definition as it was shown, so that a change since then is held again. */
export async function acceptDrift(path: string, accepted: readonly Drift[]): Promise<void> {
  const lock = new Map([...lockAt(path)].map(([site, pins]) => [site, new Map(pins)]));
  for (const { site, name, after } of accepted)
    lock.set(site, (lock.get(site) ?? new Map()).set(name, after));
  await writeLock(path, lock);
}

function lockAt(path: string): Lock {
  return existsSync(path) ? readLock(path) : new Map();
}
