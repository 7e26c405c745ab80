import type { Adapter, AdapterOptions } from '../adapter/adapter.js';
import { assertReachable, missingAbilities } from '../authoring/plugin/missing.js';
import { ENVIRONMENTS, PluginSite, type PluginSiteOptions } from '../authoring/plugin/plugin-site.js';
import type { Ability, AbilityDefinition } from '../catalog/ability.js';
import { DERIVED } from '../catalog/origin.js';
import { Snapshot } from '../catalog/snapshot.js';
import { UsageError } from '../util/errors.js';
import type { CommandContext } from './context.js';
import { choiceOption } from './option-values.js';
import { styled, type Terminal } from './terminal.js';
import type { PluginOptions } from './with-plugins.js';

const PROGRESS_EVERY_MS = 5000;

/** Starts the embedded site that the command line describes. The caller stops it. */
export function startPluginSite(
  { options, terminal }: CommandContext<PluginOptions>,
  more: Partial<PluginSiteOptions> = {},
): Promise<PluginSite> {
  const environment = options.environment && choiceOption('--environment', ENVIRONMENTS, options.environment);
  if (terminal.interactive) terminal.note(styled('dim', 'Starting WordPress.'));
  return PluginSite.start({
    plugins: options.plugin ?? [],
    setupFile: options.setup,
    environment: environment || undefined,
    onProgress: (message) => terminal.note(styled('dim', message)),
    ...more,
  });
}

export function assertSoleSource({ flags }: CommandContext): void {
  if (flags.site || flags.catalog)
    throw new UsageError('--plugin is a source of its own.', 'Leave out --site and --catalog.');
}

/** The abilities that `--routes` derives. A namespace that the site lacks is an error, unless `mayLack` allows it. */
export async function routeAbilities(adapter: Adapter, mayLack = false): Promise<Ability[]> {
  if (!adapter.settings.routes?.length) return [];
  const snapshot = await adapter.session().site().catalog.read('reloaded');
  const [warning] = snapshot.warningsOf(DERIVED);
  if (warning && !mayLack) throw new UsageError(warning);
  return snapshot.abilities.filter(({ origin }) => origin.name === DERIVED.name);
}

/** A plugin's abilities and routes as their author wrote them, without config. */
export const snapshotWithRoutes = (
  abilities: readonly AbilityDefinition[],
  routes: readonly AbilityDefinition[],
) =>
  new Snapshot([
    { abilities, categories: [] },
    { abilities: routes, categories: [], origin: DERIVED },
  ]);

/** Runs a command on the embedded site as on a live one, with the built-in abilities. */
export async function onPluginSite<Options extends PluginOptions, Result>(
  context: CommandContext<Options>,
  action: (context: CommandContext<Options>) => Promise<Result>,
): Promise<Result> {
  assertSoleSource(context);
  const site = await startPluginSite(context);
  try {
    const inspection = await site.inspect();
    const source = await site.sourceAs(context.options.as);
    const open = async (more?: AdapterOptions) => {
      const adapter = await context.open({ ...more, source });
      if (!adapter.settings.routes?.length) assertReachable(inspection);
      for (const message of missingAbilities(inspection)) context.terminal.warn(message);
      return adapter;
    };
    return await action({ ...context, open });
  } finally {
    await site.stop();
  }
}

/** Tells a person, every few seconds, how many abilities have been run. */
export function trialProgress(terminal: Terminal): (done: number, total: number) => void {
  let toldAt = Date.now();
  return (done, total) => {
    if (!terminal.interactive || Date.now() - toldAt < PROGRESS_EVERY_MS) return;
    toldAt = Date.now();
    terminal.note(styled('dim', `Ran ${done} of ${total} abilities.`));
  };
}
