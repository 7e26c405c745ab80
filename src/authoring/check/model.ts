import type { Ability } from '../../catalog/ability.js';
import type { TokenCounter } from '../../results/tokens.js';
import type { Location } from '../lint/model.js';
import type { Registration } from '../plugin/registration.js';

export const VISITOR = 'visitor';
export const ADMINISTRATOR = 'administrator';

/** An exception, a fatal error or a notice. */
export interface Fault {
  readonly message: string;
  /** The nearest line of the author's own code. */
  readonly location: Location | undefined;
}

export interface TableChange {
  readonly table: string;
  /** The options, meta keys or post types that changed. */
  readonly names: readonly string[];
  /** Nothing differs but dates and times. */
  readonly onlyTimes: boolean;
  /** Nothing differs but the user's own profile. */
  readonly onlyOwn: boolean;
  readonly location: Location | undefined;
}

export type Outcome = 'ok' | 'refused' | 'invalid-input' | 'invalid-output' | 'error' | 'crash';

/** One REST call of an ability, and what it did. */
export interface Run {
  readonly role: string;
  readonly input: unknown;
  readonly outcome: Outcome;
  /** The permission callback let it through. */
  readonly admitted: boolean;
  /** The result as JSON, or the message of an error. */
  readonly answer: string;
  readonly crash: Fault | undefined;
  readonly notices: readonly Fault[];
  readonly printed: string;
  /** Without caches and transients. */
  readonly changes: readonly TableChange[];
  /** What the permission callback asked for, and the user lacks. */
  readonly missingCapabilities: readonly string[];
  /** The hosts that it tried to reach. */
  readonly hosts: readonly string[];
  /** For an idempotent ability: the same call again, on the site as this one left it. */
  readonly repeat?: Run;
}

/** Every run of one ability. */
export interface Trial {
  readonly ability: Ability;
  readonly runs: readonly Run[];
}

export interface CheckContext {
  readonly trials: readonly Trial[];
  readonly registrations: readonly Registration[];
  /** Those that some role has. */
  readonly capabilities: readonly string[];
  /** Of those that the abilities declare or ask for, the ones that nobody has. */
  readonly unheldCapabilities: readonly string[];
  readonly maxResultTokens: number;
  readonly countTokens: TokenCounter;
}
