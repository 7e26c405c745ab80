import type { CommandAction } from '../context.js';

export interface CommandSpec {
  /** The name and the arguments, as commander reads them. */
  readonly usage: string;
  readonly summary: string;
  /** Puts the command on the first screen of help, with this line. */
  readonly headline?: string;
  /** It works on no live site, so no argument is taken for one. */
  readonly hasNoSite?: boolean;
  /** Flags to their descriptions. `--json` is added to them. */
  readonly options?: Readonly<Record<string, string>>;
  readonly examples: readonly string[];
  /** A command's code loads only when it runs, which keeps `serve` quick to start. */
  load(): Promise<CommandAction<never>>;
}

/** Flags that may be given several times. Their values arrive as a list. */
export const REPEATABLE = ['--plugin <path>', '--client <name>'];

export const EMBEDDED_SITE = {
  '--plugin <path>': 'Use a throwaway WordPress with this plugin or theme: a folder or a zip. Repeatable',
  '--setup <file>': 'With --plugin: a PHP file to run once they are active',
  '--environment <type>': 'With --plugin: production (default), staging, development or local',
};

export const EMBEDDED_SITE_AS_ROLE = {
  ...EMBEDDED_SITE,
  '--as <role>': 'With --plugin: the role to work as (default: administrator)',
};

export const AUTHOR_SOURCE = { ...EMBEDDED_SITE, '--watch': 'Do it again after every edit' };
