import { existsSync, statSync } from 'node:fs';
import { AbilityFactory } from '../catalog/factory.js';
import { namePattern } from '../catalog/patterns.js';
import { configPath, resolveSettings, type SettingsInput } from '../config/resolve.js';
import type { Settings } from '../config/schema.js';
import type { Pack } from '../packs/format.js';
import { shippedPacks } from '../packs/shipped.js';
import { messageOf } from '../util/errors.js';
import { type Lock, readLock } from './lock-file.js';
import { sessionSettingsOf } from './session-settings.js';

const CHECK_EVERY_MS = 500;

/** These decide what is built at the start. */
const NEED_RESTART = [
  ...['site', 'sites', 'catalog', 'builtin', 'surface', 'dialect', 'ranker', 'model', 'selectionLog'],
  ...['reranker', 'rerankUrl', 'rerankModel', 'rerankTimeout'],
  ...['allowHttp', 'timeout', 'refresh', 'concurrency', 'stateDir', 'store', 'servers', 'packs'],
  ...['http', 'port', 'host', 'publicUrl', 'auth', 'allowedHosts', 'allowedOrigins', 'trustProxy'],
  ...['maxBody', 'rateLimit', 'maxSessions'],
] as const;

export interface Loaded {
  readonly settings: Settings;
  readonly lock: Lock | undefined;
  readonly factory: AbilityFactory;
}

export interface LiveSettingsInput extends SettingsInput {
  /** For the command that makes the lock file. */
  readonly lockMayBeMissing?: boolean | undefined;
}

/** The settings and the lock file as they were last found good. */
export class LiveSettings {
  /** The config file. The default one may not exist yet. */
  readonly path: string;
  readonly #input: LiveSettingsInput;
  readonly #warn: (message: string) => void;
  readonly #listeners = new Set<() => void>();
  #current: Loaded;
  #stamp: string;
  #timer: NodeJS.Timeout | undefined;

  /** Throws if the settings, or a pack that they name, are wrong to begin with. */
  static async open(input: LiveSettingsInput, warn: (message: string) => void): Promise<LiveSettings> {
    const settings = resolveSettings(input);
    const own = settings.packs?.length
      ? settings.packs.map((await import('./pack-files.js')).readPackFile)
      : [];
    return new LiveSettings(input, warn, load(input, settings, [...shippedPacks(), ...own]));
  }

  private constructor(input: LiveSettingsInput, warn: (message: string) => void, first: Loaded) {
    this.path = configPath(input);
    this.#input = input;
    this.#warn = warn;
    this.#current = first;
    this.#stamp = this.#stampOfFiles();
  }

  get current(): Loaded {
    return this.#current;
  }

  /** Follows the config file and the lock file. Polling works where editors replace a file, and in containers. */
  watch(): void {
    this.#timer ??= setInterval(() => this.reload(), CHECK_EVERY_MS).unref();
  }

  onChange(listener: () => void): () => void {
    this.#listeners.add(listener);
    return () => this.#listeners.delete(listener);
  }

  /** Reads the files again if they have changed. */
  reload(): void {
    const stamp = this.#stampOfFiles();
    if (stamp === this.#stamp) return;
    this.#stamp = stamp;
    const before = this.#current.settings;
    let next: Loaded;
    try {
      next = load(this.#input, resolveSettings(this.#input), this.#current.factory.packs);
    } catch (error) {
      this.#warn(`The last good config stays in force, since the changed one is broken. ${messageOf(error)}`);
      return;
    }
    const changed = (key: keyof Settings) =>
      JSON.stringify(before[key]) !== JSON.stringify(next.settings[key]);
    const stuck = NEED_RESTART.filter(changed);
    if (stuck.length > 0) this.#warn(`A change of ${stuck.join(', ')} takes effect after a restart.`);
    const kept = Object.fromEntries(stuck.map((key) => [key, before[key]]));
    // A new factory means new abilities, and so new indexes for every site.
    const { factory } = changed('abilities') || changed('defineGroups') ? next : this.#current;
    this.#current = { ...next, factory, settings: { ...next.settings, ...kept } };
    for (const listener of this.#listeners) listener();
  }

  close(): void {
    clearInterval(this.#timer);
  }

  #stampOfFiles(): string {
    const stamp = (path: string | undefined) => {
      try {
        const { mtimeMs, size, ino } = statSync(path ?? '');
        return [mtimeMs, size, ino];
      } catch {
        return undefined;
      }
    };
    return JSON.stringify([this.path, this.#current.settings.lock].map((path) => path && stamp(path)));
  }
}

function load(input: LiveSettingsInput, settings: Settings, packs: readonly Pack[]): Loaded {
  const awaited = input.lockMayBeMissing && !existsSync(settings.lock ?? '');
  const lock = settings.lock && !awaited ? readLock(settings.lock) : undefined;
  // A bad pattern or an unknown profile must fail here, not in the middle of a call.
  for (const scope of Object.values(settings.profiles ?? {}))
    sessionSettingsOf(settings, lock, [{ origin: '', scope }]);
  sessionSettingsOf(settings, lock);
  for (const pattern of [settings.pin ?? [], ...Object.values(settings.facades ?? {})].flat())
    namePattern(pattern);
  return { settings, lock, factory: new AbilityFactory(settings, packs) };
}
