import { existsSync } from 'node:fs';
import type { Snapshot } from '../catalog/snapshot.js';
import { type ApprovedHash, approvedHashOf, driftOf, PARTS, type Parts } from '../policy/lock.js';
import type { Site } from '../sessions/site.js';
import { unifiedDiff } from '../util/diff.js';
import { canonicalJson } from '../util/json.js';
import { type Lock, readLock, writeLock } from './lock-file.js';

/** An ability that differs from what an admin accepted. */
export interface Drift {
  readonly site: string;
  readonly name: string;
  readonly change: string;
  /** Every change, as a unified diff. */
  readonly diff: string;
  readonly before: ApprovedHash | undefined;
  readonly after: ApprovedHash;
}

export function findDrift(path: string, site: Site, snapshot: Snapshot): Drift[] {
  const approved = lockAt(path).get(site.name) ?? new Map<string, ApprovedHash>();
  return snapshot.abilities.flatMap((ability) => {
    const { name } = ability;
    const change = ability.origin.shipped ? undefined : driftOf(ability, approved);
    if (!change) return [];
    const [before, after] = [approved.get(name), approvedHashOf(ability)];
    return [{ site: site.name, name, change, diff: diffOf(before, after), before, after }];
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

/** Where the earlier parts are unknown, the input schema is shown whole. */
function diffOf(before: ApprovedHash | undefined, after: ApprovedHash): string {
  const text = (value: unknown) =>
    value === undefined ? '' : JSON.stringify(JSON.parse(canonicalJson(value)), null, 2);
  const keys = before?.parts ? (Object.keys(PARTS) as (keyof Parts)[]) : (['input_schema'] as const);
  return unifiedDiff(
    [
      { field: 'description', before: before?.description ?? '', after: after.description },
      ...keys.map((key) => ({
        field: PARTS[key],
        before: text(before?.parts?.[key]),
        after: text(after.parts?.[key]),
      })),
    ],
    ' ',
  );
}

/** A person's verdict on a change, as the audit log words it. */
export function driftDecision(
  { name, change }: Drift,
  verdict: 'approved' | 'refused',
): { ability: string; action: string } {
  return { ability: name, action: `${verdict} a held ability: ${change}` };
}
