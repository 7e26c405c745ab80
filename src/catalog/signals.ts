import type { Ability } from './ability.js';

/** What is known from use, for ranking. Every member is optional, since a first search knows nothing. */
export interface Signals {
  /** The names of the abilities that this caller ran last, newest first. */
  readonly recent?: readonly string[];
  /** How often each other ability was run straight after the named one. */
  followers?(name: string): ReadonlyMap<string, number>;
  /** WordPress has lately refused this ability to this caller. */
  refused?(ability: Ability): boolean;
  /** The share of its recent calls that crashed or timed out, from 0 to 1. */
  failureRate?(ability: Ability): number;
  /** What a call costs against the caller's budget; 1 is usual. */
  cost?(ability: Ability): number;
}
