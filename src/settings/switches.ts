import { accessSync, constants, existsSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs';
import { dirname } from 'node:path';
import { namePattern } from '../catalog/patterns.js';
import { addToList, removeFromList } from '../config/list-edits.js';
import { OPTIONS } from '../config/options.js';
import { resolveSettings, type SettingsInput } from '../config/resolve.js';
import { findNamespace } from '../sources/routes/namespaces.js';
import { PRIVATE_FILE, PRIVATE_FOLDER } from '../store/files.js';
import { AdapterError } from '../util/errors.js';
import { replaceFileSync } from '../util/files.js';
import type { LiveSettings } from './live-settings.js';

const KEYS = { ability: 'exclude', group: 'disableGroups', routes: 'routes' } as const;

export type SwitchKind = keyof typeof KEYS;

/** Whether an entry of the kind's list is for this name alone. */
export function namesExactly(kind: SwitchKind, entry: string, name: string): boolean {
  if (kind === 'routes') return findNamespace(entry, [name]) !== undefined;
  const meant = kind === 'ability' ? namePattern(entry).exact : entry.toLowerCase().replace(/\/\*?$/, '');
  return meant === name.toLowerCase();
}

/** Switches abilities, groups and routes, by editing their lists in the config file. */
export class Switches {
  readonly path: string;
  readonly #config: LiveSettings;
  readonly #input: SettingsInput;

  constructor(config: LiveSettings, input: SettingsInput) {
    this.path = config.path;
    this.#config = config;
    this.#input = input;
  }

  /** Why a switch of this kind could not be saved, or would then have no effect. */
  obstacle(kind: SwitchKind): string | undefined {
    const { flags = {}, env = {} } = this.#input;
    const option = OPTIONS.find(({ key }) => key === KEYS[kind]);
    const winner =
      option &&
      (flags[option.key] !== undefined ? option.flag : env[option.variable]?.trim() && option.variable);
    return winner ? `${winner} cannot be changed from here. Move its value to ${this.path}.` : undefined;
  }

  /** Synchronous from reading to writing, so that two clicks cannot undo each other. */
  set(kind: SwitchKind, name: string, on: boolean): void {
    const { path } = this;
    const obstacle = this.obstacle(kind);
    if (obstacle) throw new AdapterError('cannot_save', obstacle);
    // This throws if someone is halfway through an edit of their own.
    const entries = resolveSettings(this.#input)[KEYS[kind]] ?? [];
    const isEntry = (entry: string) => namesExactly(kind, entry, name);
    // `routes` lists what is on, and the others what is off.
    const listed = kind === 'routes' ? on : !on;
    if (entries.some(isEntry) !== listed)
      rewrite(path, (text) =>
        listed ? addToList(text, KEYS[kind], name) : removeFromList(text, KEYS[kind], isEntry),
      );
    this.#config.reload();
  }
}

function rewrite(path: string, edit: (text: string) => string): void {
  try {
    if (!existsSync(path)) {
      mkdirSync(dirname(path), PRIVATE_FOLDER);
      writeFileSync(path, '{\n  "version": 1\n}\n', { mode: PRIVATE_FILE });
    }
    const saved = readFileSync(path, 'utf8');
    const mark = saved.startsWith('\uFEFF') ? '\uFEFF' : '';
    const edited = mark + edit(saved.slice(mark.length));
    // An atomic write would replace a read-only file.
    accessSync(path, constants.W_OK);
    replaceFileSync(path, edited);
  } catch (error) {
    throw new AdapterError(
      'cannot_save',
      `${path} cannot be written (${(error as NodeJS.ErrnoException).code}).`,
    );
  }
}
