import type { Adapter } from '../adapter/adapter.js';
import { assertRegisters } from '../authoring/plugin/missing.js';
import { type Inspection, PluginSite } from '../authoring/plugin/plugin-site.js';
import { type InspectedPlugin, PluginSource } from '../authoring/plugin/plugin-source.js';
import { edits } from '../authoring/watch.js';
import { asToolError } from '../surfaces/answer.js';
import { SiteError, UsageError } from '../util/errors.js';
import type { CommandContext } from './context.js';
import { assertSoleSource, startPluginSite } from './plugin-site.js';
import { type Part, styled } from './terminal.js';
import { assertNoPluginFlags, type PluginOptions } from './with-plugins.js';

export interface SourceOptions extends PluginOptions {
  readonly watch?: boolean;
}

/** The abilities that an author is working on, as they are now. */
export interface Workspace {
  readonly adapter: Adapter;
  readonly plugin?: InspectedPlugin | undefined;
}

export interface AuthorSource {
  readonly adapter: Adapter;
  readonly plugin?: PluginSource;
  /** What `--watch` follows. */
  readonly paths: readonly string[] | 'site';
}

export interface Outcome {
  readonly output: readonly Part[];
  readonly warnings?: readonly string[];
  readonly exitCode?: number;
}

export const jsonOutput = (value: unknown): Part[] => [JSON.stringify(value, null, 2)];

/** Throws if a command cannot work with what the plugins registered. */
type Requirement = (inspection: Inspection) => void;

/** A site, snapshots or `--plugin`. Whoever opens it stops the plugin. */
export async function openAuthorSource(
  context: CommandContext<SourceOptions>,
  requirement: Requirement = assertRegisters,
): Promise<AuthorSource> {
  const { options } = context;
  if (!options.plugin) {
    assertNoPluginFlags(options);
    const adapter = await context.open();
    const { catalog } = adapter.settings;
    return { adapter, paths: catalog?.length ? catalog : 'site' };
  }
  assertSoleSource(context);
  const plugin = new PluginSource({
    start: () => startPluginSite(context),
    // Abilities that are derived from routes need no registration.
    assertUsable: (inspection) => adapter.settings.routes?.length || requirement(inspection),
    role: options.as,
  });
  const adapter: Adapter = await context.open({ source: plugin });
  return { adapter, plugin, paths: PluginSite.linkedOf(options.plugin) };
}

/** Does an author's command once, or after every edit with `--watch`. */
export async function withAuthorSource(
  context: CommandContext<SourceOptions>,
  act: (workspace: Workspace) => Promise<Outcome>,
  requirement?: Requirement,
): Promise<number> {
  const { options, terminal } = context;
  const { adapter, plugin, paths } = await openAuthorSource(context, requirement);
  const attempt = async () => act({ adapter, plugin: await plugin?.inspect() });
  const show = ({ output, warnings = [], exitCode = 0 }: Outcome): number => {
    terminal.print(...output);
    for (const warning of warnings) terminal.warn(warning);
    return exitCode;
  };

  try {
    if (!options.watch) return show(await attempt());
    let last: string | undefined;
    for await (const _ of edits(paths, context.signal)) {
      const outcome = await attempt().catch((error) => failure(error, last === undefined));
      const text = JSON.stringify(outcome);
      const isSame = text === last;
      last = text;
      if (context.signal.aborted || (isSame && paths === 'site')) continue;
      if (!isSame) show(outcome);
      const status = isSame ? 'The result is the same.' : 'Watching for edits. Ctrl-C ends it.';
      terminal.note(styled('dim', `${new Date().toLocaleTimeString()} ${status}\n`));
    }
    return 0;
  } finally {
    await plugin?.stop();
  }
}

/** A half-written file is part of editing. A wrong command line is not, and shows on the first try. */
function failure(thrown: unknown, isFirst: boolean): Outcome {
  if (isFirst && thrown instanceof UsageError) throw thrown;
  // Trying a wrong password again and again would get the user locked out.
  if (thrown instanceof SiteError && thrown.status === 401) throw thrown;
  const { message, hint } = asToolError(thrown);
  return { output: [styled('red', 'error: '), message, hint ? `\n${hint}` : ''] };
}
