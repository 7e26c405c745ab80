import type { UserFacts } from '../../catalog/listing.js';
import type { Site } from '../../sessions/site.js';
import type { Restriction } from '../../settings/session-settings.js';
import type { Fingerprint } from '../../store/secret.js';
import { Refusal } from '../http/refusal.js';

/** Whom a request is from. */
export interface Caller {
  /** Budgets, confirmations and cursors belong to it. */
  readonly id: string;
  readonly via: 'basic' | 'key' | 'oauth';
  /** Names the credential, and is no secret. Connections and sessions belong to it. */
  readonly credential: string;
  readonly sites: readonly [Site, ...Site[]];
  readonly restrictions: readonly Restriction[];
}

/** A user is one caller however many passwords or grants they make, so that a new one renews no budget. */
export function callerIdOf(
  fingerprint: Fingerprint,
  site: string,
  user: UserFacts | undefined,
  password: string,
): string {
  return fingerprint('user', site, user?.id ?? password);
}

export function unauthorised(message: string): Refusal {
  return new Refusal(401, 'unauthorised', message);
}

/** It names no other site, since the caller may have no business knowing of them. */
export function noSuchSite(): Refusal {
  return new Refusal(404, 'site_not_found', 'That site is not among those that you can use here.');
}
