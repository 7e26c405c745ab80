import type { Snapshot } from '../../catalog/snapshot.js';
import type { AbilityAccess } from '../check/access.js';
import { VISITOR } from '../check/model.js';
import type { Difference } from './diff.js';

/** Who got into each ability of two versions, where they could be run. */
export interface AccessByVersion {
  readonly before?: readonly AbilityAccess[] | undefined;
  readonly after?: readonly AbilityAccess[] | undefined;
}

/** Who gained access, and who lost it. */
export function compareAccess({ before = [], after = [] }: AccessByVersion, current: Snapshot): Difference[] {
  const earlier = new Map(before.map((access) => [access.ability, access]));
  return after.flatMap(({ ability, allowed, refused }) => {
    const was = earlier.get(ability);
    const isWrite = current.get(ability)?.effect !== 'read';
    // A new ability is new to everyone, which is worth a stop only where anyone may write.
    const gained = allowed.filter((role) =>
      was ? was.refused.includes(role) : isWrite && (role === VISITOR || role === 'subscriber'),
    );
    const lost = refused.filter((role) => was?.allowed.includes(role));
    const difference = (impact: Difference['impact'], roles: string[], what: string): Difference[] =>
      roles.length > 0 ? [{ ability, impact, path: 'access', message: `${roles.join(', ')} ${what}` }] : [];
    return [
      ...difference('widens-access', gained, 'can now run it'),
      ...difference('breaking', lost, 'can no longer run it'),
    ];
  });
}
