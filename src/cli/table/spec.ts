import type { CommandAction } from '../context.js';

export interface CommandSpec {
  /** The name and the arguments, as commander reads them. */
  readonly usage: string;
  readonly summary: string;
  /** Flags to their descriptions. `--json` is added to them. */
  readonly options?: Readonly<Record<string, string>>;
  readonly examples: readonly string[];
  /** A command's code loads only when it runs, which keeps `serve` quick to start. */
  load(): Promise<CommandAction<never>>;
}

export const AUTHOR_SOURCE = {
  '--plugin <dir>': 'Use a throwaway WordPress with this plugin, in place of a site',
  '--watch': 'Do it again after every edit',
};
