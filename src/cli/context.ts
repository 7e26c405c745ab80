import type { Adapter, AdapterOptions } from '../adapter/adapter.js';
import type { View } from '../policy/view.js';
import type { Site } from '../sessions/site.js';
import type { SurfaceSession } from '../surfaces/session.js';
import { asAdapterError, SiteError } from '../util/errors.js';
import type { Terminal } from './terminal.js';

export interface CommandContext<Options = object> {
  readonly args: readonly string[];
  /** The command's own options. */
  readonly options: Options & { readonly json?: boolean };
  /** The settings that were given as flags. */
  readonly flags: Readonly<Record<string, unknown>>;
  readonly configFile: string | undefined;
  readonly terminal: Terminal;
  /** Aborts on Ctrl-C or SIGTERM. */
  readonly signal: AbortSignal;
  /** Builds an adapter from the flags, the environment and the config file. It is closed when the command ends. */
  open(options?: AdapterOptions): Promise<Adapter>;
}

/** It may give an exit code. The default is 0. */
export type CommandAction<Options = object> = (
  context: CommandContext<Options>,
) => Promise<number | undefined>;

export interface Opened {
  readonly adapter: Adapter;
  readonly session: SurfaceSession;
  readonly site: Site;
  readonly view: View;
}

/** A person expects the site as it is now, so the cached catalogue serves only while the site cannot be reached. */
export async function openCatalog(
  { open, terminal }: CommandContext,
  options?: AdapterOptions,
): Promise<Opened> {
  const adapter = await open(options);
  const session = adapter.session();
  const site = session.site();
  const snapshot = await site.catalog.read('reloaded').catch((error) => {
    const isDown = error instanceof SiteError && error.status !== 401;
    if (isDown && site.catalog.snapshot) return site.catalog.snapshot;
    throw asAdapterError(error);
  });
  const view = session.viewOf(site, snapshot);
  for (const warning of adapter.review(view)) terminal.warn(warning);
  return { adapter, session, site, view };
}
