import type { Snapshot } from '../catalog/snapshot.js';
import { asAdapterError, SiteError } from '../util/errors.js';
import { within } from '../util/waiting.js';
import type { SourceLoader } from './loader.js';

/** Counted from when the site was asked. A little under five seconds, since the write takes time to arrive. */
const VALID_FOR_MS = 4500;
/** How long a read trusts that the site has no companion plugin. Asking more often would slow every read. */
const ABSENT_FOR_READS_MS = 60_000;
const TRIES = 3;
const FOREVER = Number.POSITIVE_INFINITY;

/** A snapshot whose wp-admin switches may be relied on for a write that is sent before `until`. */
export interface Switches {
  readonly snapshot: Snapshot;
  /** On the clock of `performance.now()`. */
  readonly until: number;
}

export interface SwitchNeed {
  /** The site has said that its switches are not those that are known here. */
  readonly isOutdated?: boolean;
  /** The write goes to another server, so the companion plugin cannot refuse it. */
  readonly isElsewhere?: boolean;
  /** The call only reads. The companion plugin does not check reads, so the switches must be known here. */
  readonly isRead?: boolean;
}

/** Makes sure of wp-admin's switches before a call. That takes one request, unless they have changed. */
export class SwitchReader {
  readonly #loader: SourceLoader;
  #confirmed: { readonly snapshot: Snapshot; readonly at: number } | undefined;
  #asking: Promise<void> | undefined;

  constructor(loader: SourceLoader) {
    this.#loader = loader;
  }

  /** Rejects if the site has the companion plugin, and its switches cannot be read in time. */
  async read({ isOutdated, isElsewhere, isRead }: SwitchNeed): Promise<Switches> {
    if (isOutdated) await this.#reload();
    let failure: unknown;
    for (let tries = 0; ; tries++) {
      const snapshot = this.#loader.snapshot ?? (await this.#loader.read('cached'));
      const { companion } = snapshot.facts;
      const isInstalled = Boolean(companion?.active || companion?.failing);
      const isEnforced = companion?.switchesTag && !isElsewhere && !isRead;
      if (isEnforced || !this.#loader.sources[0].unchanged) return { snapshot, until: FOREVER };
      const until = this.#readAt(snapshot) + (isRead && !isInstalled ? ABSENT_FOR_READS_MS : VALID_FOR_MS);
      if (!isInstalled && (tries > 0 || performance.now() < until)) return { snapshot, until: FOREVER };
      if (performance.now() < until) return { snapshot, until };
      if (tries === TRIES || (failure instanceof SiteError && failure.retryAfterMs)) throw unknown(failure);

      this.#asking ??= this.#ask(snapshot, isInstalled).finally(() => {
        this.#asking = undefined;
      });
      failure = await this.#asking.catch((error) => error);
      if (failure instanceof SiteError && (failure.code === 'switches_unknown' || failure.status === 401))
        throw failure;
    }
  }

  async #reload(): Promise<void> {
    await this.#loader.read('reloaded').catch((error) => {
      throw unknown(error);
    });
  }

  #readAt(snapshot: Snapshot): number {
    const { failing } = snapshot.facts.companion ?? {};
    const confirmedAt = this.#confirmed?.snapshot === snapshot ? this.#confirmed.at : -FOREVER;
    return failing ? -FOREVER : Math.max(confirmedAt, this.#loader.confirmedAt);
  }

  async #ask(snapshot: Snapshot, isInstalled: boolean): Promise<void> {
    const at = performance.now();
    const answer = this.#loader.sources[0].unchanged?.(snapshot);
    const unchanged = await within(isInstalled ? FOREVER : VALID_FOR_MS, answer);
    if (unchanged) this.#confirmed = { snapshot, at };
    else if (unchanged === false) await (isInstalled ? this.#loader.read('reloaded') : this.#reload());
  }
}

function unknown(cause: unknown): SiteError {
  const why = cause
    ? asAdapterError(cause).message
    : 'The site is too slow, or its companion plugin is failing.';
  return new SiteError(
    'switches_unknown',
    `The switches in wp-admin could not be read just now, so the call was not sent. ${why}`,
    {
      fault: 'unreached',
      retryAfterMs: cause instanceof SiteError ? cause.retryAfterMs : undefined,
      hint: 'Try again. If it keeps failing, `wp-abilities doctor` checks the companion plugin.',
    },
  );
}
