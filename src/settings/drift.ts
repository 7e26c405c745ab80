import { existsSync } from 'node:fs';
import type { Snapshot } from '../catalog/snapshot.js';
import { type ApprovedHash, approvedHashOf, driftOf } from '../policy/lock.js';
import type { Site } from '../sessions/site.js';
import { type Lock, readLock, writeLock } from './lock-file.js';

/** An ability that differs from what an admin accepted. */
export interface Drift {
  readonly site: string;
  readonly name: string;
  readonly change: string;
  readonly before: ApprovedHash | undefined;
  readonly after: ApprovedHash;
}

export function findDrift(path: string, site: Site, snapshot: Snapshot): Drift[] {
  const approved = lockAt(path).get(site.name) ?? new Map<string, ApprovedHash>();
  return snapshot.abilities.flatMap((ability) => {
    const { name } = ability;
    const change = ability.origin.shipped ? undefined : driftOf(ability, approved);
    return change
      ? [{ site: site.name, name, change, before: approved.get(name), after: approvedHashOf(ability) }]
      : [];
  });
}

/** ApprovedHashes each definition as it was shown, so that a change since then is held again. */
export async function acceptDrift(path: string, accepted: readonly Drift[]): Promise<void> {
  const lock = new Map([...lockAt(path)].map(([site, approved]) => [site, new Map(approved)]));
  for (const { site, name, after } of accepted)
    lock.set(site, (lock.get(site) ?? new Map()).set(name, after));
  await writeLock(path, lock);
}

function lockAt(path: string): Lock {
  return existsSync(path) ? readLock(path) : new Map();
}
