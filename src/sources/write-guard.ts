import { AsyncLocalStorage } from 'node:async_hooks';
import type { SwitchNeed } from './switch-reader.js';

/** Leave to send a write. */
export interface WritePermit {
  /** The last moment to send it, on the clock of `performance.now()`. */
  readonly until: number;
  /** Names the switches that it was judged by. The companion plugin refuses the write if its own differ. */
  readonly switchesTag: string | undefined;
}

export interface WriteGuard {
  /** Throws if the call may not write now. */
  permit(need: SwitchNeed): Promise<WritePermit>;
}

/**
 * The guard of the call that is running. The code that puts a write on the wire asks it first, so it covers every
 * item of a batch and every step of a plan, without each ability having to pass it on.
 */
export const writeGuard = new AsyncLocalStorage<WriteGuard>();
