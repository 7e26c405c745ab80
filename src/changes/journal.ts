import { randomBytes } from 'node:crypto';
import type { Change, ChangeHistory } from '../catalog/change.js';
import type { Store } from '../store/store.js';
import { AdapterError } from '../util/errors.js';
import { oneLine } from '../util/text.js';
import {
  allSteps,
  areaOf,
  headKey,
  KEPT_DAYS,
  MOST_BYTES,
  MOST_CHANGES,
  partKeys,
  type StoredChange,
  type StoredStep,
} from './format.js';
import { type ChangeOrigin, ChangeRecorder } from './recorder.js';

const PRUNE_EVERY_MS = 60_000;
/** A change this large has the limits checked at once. */
const LARGE_BYTES = MOST_BYTES / 100;

/** What was changed on each site, kept in the store so that it can be listed and undone. */
export class ChangeJournal {
  readonly #store: Store;
  readonly #prunedAt = new Map<string, number>();
  #latest = 0;

  constructor(store: Store) {
    this.#store = store;
  }

  begin(origin: Omit<ChangeOrigin, 'id' | 'time'>, planned: readonly StoredStep[]): ChangeRecorder {
    // It starts with letters, so that no client turns it into a number.
    const id = `ch${randomBytes(5).toString('hex')}`;
    // No two changes of one process have the same time, which is what orders them.
    this.#latest = Math.max(Date.now(), this.#latest + 1);
    return new ChangeRecorder(
      this.#store,
      { id, time: new Date(this.#latest).toISOString(), ...origin },
      planned,
    );
  }

  /** Gives the change's id, or undefined if nothing has changed. Never rejects. */
  async end(recorder: ChangeRecorder): Promise<string | undefined> {
    const change = await recorder.end();
    if (!change) return undefined;
    const isDue = Date.now() - (this.#prunedAt.get(change.site) ?? 0) > PRUNE_EVERY_MS;
    // Changes expire by themselves, so a failure here costs only space.
    if (isDue || change.bytes > LARGE_BYTES) await this.#prune(change.site).catch(() => {});
    return change.id;
  }

  /** One caller's changes or, for the person who runs the server, everyone's. */
  history(site: string, caller: string | undefined): ChangeHistory {
    const list = async () => {
      const all = withUndoneBy(await this.#heads(site));
      return all.filter((change) => caller === undefined || change.caller === caller);
    };
    return {
      list,
      read: async (typed) => {
        const change = (await list()).find(({ id }) => id === typed.trim().toLowerCase());
        if (!change) throw notFound(typed);
        const parts = await Promise.all(partKeys(change).map((key) => this.#store.get(key)));
        const [planned = [], ...sent] = parts.map((text): StoredStep[] => JSON.parse(text ?? '[]'));
        return { change, steps: allSteps(planned, sent.flat()).map(({ key, ...step }) => step) };
      },
    };
  }

  async #heads(site: string): Promise<StoredChange[]> {
    const heads = (await this.#store.list(areaOf(site))).map((text): StoredChange => JSON.parse(text));
    return heads.sort((a, b) => b.time.localeCompare(a.time));
  }

  async #prune(site: string): Promise<void> {
    this.#prunedAt.set(site, Date.now());
    const usage = new Map<string, { count: number; bytes: number }>();
    for (const change of await this.#heads(site)) {
      const { count, bytes } = usage.get(change.caller) ?? { count: 0, bytes: 0 };
      usage.set(change.caller, { count: count + 1, bytes: bytes + change.bytes });
      if (count === 0 || (count < MOST_CHANGES && bytes + change.bytes <= MOST_BYTES)) continue;
      for (const key of [headKey(change), ...partKeys(change)]) await this.#store.take(key);
    }
  }
}

/** An undo that has itself been undone no longer counts. `changes` are newest first. */
function withUndoneBy<Each extends Change>(changes: readonly Each[]): Each[] {
  const undoneBy = new Map<string, string>();
  return changes.map((change) => {
    if (!undoneBy.has(change.id)) for (const id of change.undoes ?? []) undoneBy.set(id, change.id);
    return { ...change, undoneBy: undoneBy.get(change.id) };
  });
}

function notFound(id: string): AdapterError {
  return new AdapterError(
    'change_not_found',
    `There is no change ${JSON.stringify(oneLine(id, 40))} on this site.`,
    {
      hint: `Find it with wp/list-changes. A change belongs to its caller, and is kept for ${KEPT_DAYS} days.`,
    },
  );
}
