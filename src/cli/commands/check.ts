import { AccessFile } from '../../authoring/check/access-file.js';
import { check as checkAbilities } from '../../authoring/check/check.js';
import { CHECK_RULES } from '../../authoring/check/rules/index.js';
import { formatCheckReport } from '../../authoring/check/text.js';
import { FOR_TRIALS } from '../../authoring/check/trials.js';
import { withUndeclaredArguments } from '../../authoring/check/undeclared.js';
import { assertRegisters } from '../../authoring/plugin/missing.js';
import { availableNamespaces, newestVersions } from '../../sources/routes/namespaces.js';
import { AdapterError, UsageError } from '../../util/errors.js';
import type { CommandAction } from '../context.js';
import { chosenAbilities, type FindingOptions, printRules, reporterFor } from '../findings.js';
import {
  assertSoleSource,
  routeAbilities,
  snapshotWithRoutes,
  startPluginSite,
  trialProgress,
} from '../plugin-site.js';
import type { PluginOptions } from '../with-plugins.js';

interface CheckFlags extends PluginOptions, FindingOptions {
  readonly failOnUnexercised?: boolean;
  readonly access?: string;
  readonly updateAccess?: boolean;
}

export const check: CommandAction<CheckFlags> = async (context) => {
  const { options, terminal, signal } = context;
  if (options.rules) return printRules(context, CHECK_RULES);
  if (!options.plugin)
    throw new UsageError('check needs --plugin.', 'It runs every ability, so it never runs on a live site.');
  assertSoleSource(context);
  const report = reporterFor(options);
  if (options.updateAccess && options.access === undefined)
    throw new UsageError('--update-access needs --access FILE.');
  const accessFile =
    options.access === undefined ? undefined : AccessFile.open(options.access, options.updateAccess === true);
  const site = await startPluginSite(context, FOR_TRIALS);
  try {
    const adapter = await context.open({ source: await site.sourceAs() });
    const plugin = await site.inspect();
    const routes = await routeAbilities(adapter);
    if (routes.length === 0) assertRegisters(plugin);
    // Without config, whose overrides would hide what the author declared.
    const snapshot = snapshotWithRoutes(plugin.registered, await withUndeclaredArguments(site, routes));
    const chosen = chosenAbilities(adapter, snapshot, plugin, routes);
    if (chosen.abilities.length === 0)
      throw new AdapterError(
        'no_abilities',
        'WordPress rejected every ability, so there is nothing to run.',
        {
          hint: '`lint --plugin` shows each cause with its fix.',
        },
      );
    const own = new Set([...plugin.registrations, ...routes].map(({ name }) => name));
    const target = {
      ...chosen,
      // An ability that the filters leave out may still make the items that the others work on.
      creators: snapshot.abilities.filter(({ name }) => own.has(name)),
      accessFile,
      otherRoutes: routes.length > 0 ? [] : newestVersions(availableNamespaces(plugin.namespaces)),
      signal,
      onTrial: trialProgress(terminal),
      maxResultTokens: adapter.settings.maxResultTokens,
      locate: plugin.locator.locate.bind(plugin.locator),
    };
    const { output, exitCode } = await report(
      adapter,
      (rules) => checkAbilities(site, { ...rules, ...target }),
      formatCheckReport,
      ({ unexercised }) => options.failOnUnexercised === true && unexercised.length > 0,
    );
    terminal.print(...output);
    return exitCode;
  } finally {
    await site.stop();
  }
};
