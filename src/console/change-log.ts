import type { Adapter } from '../adapter/adapter.js';
import { describeEdits, mentions } from '../history/describe.js';
import { withNames } from '../history/names.js';
import { learnSiteUndos } from '../history/site-client.js';
import type { Site } from '../sessions/site.js';
import { within } from '../util/waiting.js';
import type { Change, ChangeStep } from '../writes/change.js';
import { KEPT_DAYS } from '../writes/journal/format.js';
import type { ChangeHistory } from '../writes/journal/journal.js';

const UNDO_NOTES = 'undo-notes';
const ASK_SITE_EVERY_MS = 10_000;
/** The list does not wait longer for the site. A later answer shows when the page reads again. */
const WAIT_FOR_SITE_MS = 1000;
/** Edits are named for this many of the listed changes, from this many steps of each. */
const MOST_DESCRIBED = { changes: 60, steps: 3 };

interface UndoNote {
  readonly version: 1;
  readonly change: string;
  readonly lines: readonly string[];
}

/** Every caller's changes to one site. The page asks every few seconds, so what was read from their values is remembered. */
export class ChangeLog {
  readonly history: ChangeHistory;
  readonly #site: Site;
  readonly #state: Adapter['state'];
  readonly #edits = new Map<string, string[]>();
  #search = { text: '', matches: new Map<string, boolean>() };
  #askedAt = 0;

  constructor({ services, state }: Adapter, site: Site) {
    this.history = services.journal.history(site.address, undefined);
    this.#site = site;
    this.#state = state;
  }

  /** Newest first, with the undos that were made on the site. */
  async list(): Promise<Change[]> {
    if (Date.now() - this.#askedAt > ASK_SITE_EVERY_MS) {
      this.#askedAt = Date.now();
      await within(WAIT_FOR_SITE_MS, learnSiteUndos(this.#site, this.history));
    }
    return this.history.list();
  }

  async filter(changes: readonly Change[], text: string): Promise<readonly Change[]> {
    if (!text.trim()) return changes;
    if (this.#search.text !== text) this.#search = { text, matches: new Map() };
    const { matches } = this.#search;
    const found = new Set<string>();
    for await (const change of this.history.readEach(({ id }) => !matches.has(id))) {
      if (mentions(change, text)) found.add(change.id);
      if (!change.runningAt) matches.set(change.id, found.has(change.id));
    }
    return changes.filter(({ id }) => found.has(id) || matches.get(id));
  }

  /** By change, what became what. */
  async edits(changes: readonly Change[]): Promise<ReadonlyMap<string, string[]>> {
    const isNew = ({ id, runningAt }: Change) => !runningAt && !this.#edits.has(id);
    const wanted = new Set(
      changes
        .slice(0, MOST_DESCRIBED.changes)
        .filter(isNew)
        .map(({ id }) => id),
    );
    if (wanted.size === 0) return this.#edits;
    const firstSteps = new Map<string, ChangeStep[]>();
    for await (const { id, steps } of this.history.readEach(({ id }) => wanted.has(id)))
      firstSteps.set(id, steps.filter(({ action }) => action === 'update').slice(0, MOST_DESCRIBED.steps));
    const named = await withNames([...firstSteps.values()].flat(), this.#site);
    for (const [id, { length }] of firstSteps) this.#edits.set(id, describeEdits(named.splice(0, length)));
    return this.#edits;
  }

  /** By change, what its last undo in the console left as it was. */
  async undoNotes(): Promise<Map<string, readonly string[]>> {
    const notes = (await this.#state.store.list(UNDO_NOTES)).map((text): UndoNote => JSON.parse(text));
    return new Map(notes.map(({ change, lines }) => [change, lines]));
  }

  keepUndoNote(change: string, lines: readonly string[]): Promise<void> {
    const note: UndoNote = { version: 1, change, lines };
    const key = `${UNDO_NOTES}/${this.#state.fingerprint(this.#site.address, change)}`;
    return this.#state.store.set(key, JSON.stringify(note), KEPT_DAYS * 24 * 3_600_000);
  }
}
