import { randomBytes } from 'node:crypto';
import type { Store } from '../../store/store.js';
import { AdapterError } from '../../util/errors.js';
import { oneLine } from '../../util/text.js';
import type { Change, ChangeStep } from '../change.js';
import { type EntryOptions, JournalEntry } from './entry.js';
import {
  areaOf,
  CHANGES_VERSION,
  type Head,
  headKey,
  KEPT_DAYS,
  MOST_BYTES,
  MOST_CHANGES,
  type Part,
  partKeys,
  put,
} from './format.js';
import { migrateVersion1 } from './migrate.js';

const PRUNE_EVERY_MS = 60_000;
/** A change this large has the limits checked at once. */
const LARGE_BYTES = MOST_BYTES / 100;

/** The changes on one site that someone may see. */
export interface ChangeHistory {
  /** Newest first, and without their steps' values. */
  list(): Promise<Change[]>;
  /** Throws if there is no such change. */
  read(id: string): Promise<Change>;
  /** The changes that `isWanted` picks, newest first and with their values. Only one is in memory at a time. */
  readEach(isWanted: (change: Change) => boolean): AsyncIterable<Change>;
  /** Notes what became of steps where no undo in this journal says so, as when they were undone in wp-admin. */
  mark(id: string, marks: ReadonlyMap<number, ChangeStep['undone']>): Promise<void>;
}

/** What was changed on each site, kept in the store so that it can be listed and undone. */
export class ChangeJournal {
  readonly #store: Store;
  readonly #prunedAt = new Map<string, number>();
  #latest = 0;

  constructor(store: Store) {
    this.#store = store;
  }

  begin(
    origin: Omit<Change, 'version' | 'id' | 'time' | 'steps'>,
    scrub: EntryOptions['scrub'],
  ): JournalEntry {
    // It starts with letters, so that no client turns it into a number.
    const id = `ch${randomBytes(5).toString('hex')}`;
    // No two changes of one process have the same time, which is what orders them.
    this.#latest = Math.max(Date.now(), this.#latest + 1);
    const time = new Date(this.#latest).toISOString();
    const onEnd = (head: Head) => this.#pruneIfDue(head);
    return new JournalEntry(
      { version: CHANGES_VERSION, id, time, ...origin },
      { store: this.#store, scrub, onEnd },
    );
  }

  /** One caller's changes or, for the person who runs the server, everyone's. */
  history(site: string, caller: string | undefined): ChangeHistory {
    const heads = async () =>
      withUndos(await this.#heads(site)).filter((change) => caller === undefined || change.caller === caller);
    const withValues = async (head: Head): Promise<Change> => {
      const texts = await Promise.all(partKeys(head).map((key) => this.#store.get(key)));
      const values: Part = Object.assign({}, ...texts.map((text) => JSON.parse(text ?? '{}')));
      const { parts, bytes, steps, ...change } = head;
      return { ...change, steps: steps.map((step) => ({ ...step, ...values[step.number ?? -1] })) };
    };
    return {
      list: async () => (await heads()).map(({ parts, bytes, ...change }) => change),
      read: async (typed) => {
        const head = (await heads()).find(({ id }) => id === typed.trim().toLowerCase());
        if (!head) throw notFound(typed);
        return withValues(head);
      },
      async *readEach(isWanted) {
        for (const head of (await heads()).filter(isWanted)) yield await withValues(head);
      },
      mark: async (id, marks) => {
        const head: Head | null = JSON.parse((await this.#store.get(headKey({ site, id }))) ?? 'null');
        if (!head) return;
        const steps = head.steps.map((step) =>
          marks.has(step.number ?? -1) ? { ...step, undone: marks.get(step.number ?? -1) } : step,
        );
        await put(this.#store, headKey(head), { ...head, steps }, head.time);
      },
    };
  }

  async #heads(site: string): Promise<Head[]> {
    await migrateVersion1(this.#store, site);
    const heads = (await this.#store.list(areaOf(site))).map((text): Head => JSON.parse(text));
    return heads.sort((a, b) => b.time.localeCompare(a.time));
  }

  async #pruneIfDue({ site, bytes }: Head): Promise<void> {
    const isDue = Date.now() - (this.#prunedAt.get(site) ?? 0) > PRUNE_EVERY_MS;
    // Changes expire by themselves, so a failure here costs only space.
    if (isDue || bytes > LARGE_BYTES) await this.#prune(site).catch(() => {});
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

/** Tells each step what the newest undo did to it. An undo that has itself been undone no longer counts. */
function withUndos(newestFirst: readonly Head[]): Head[] {
  const undos = new Map<string, ChangeStep['undone']>();
  return newestFirst.map((change) => {
    const steps = change.steps.map((step) => ({
      ...step,
      undone: step.undone ?? undos.get(`${change.id} ${step.number}`),
    }));
    for (const { changed, undoes, undone } of steps) {
      if (!changed || !undoes || undone?.result === 'restored') continue;
      for (const key of undoes.steps.map((number) => `${undoes.change} ${number}`))
        if (!undos.has(key)) undos.set(key, { result: undoes.result, by: change.id });
    }
    return { ...change, steps };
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
