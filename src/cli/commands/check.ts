import { check as checkAbilities } from '../../authoring/check/check.js';
import { CHECK_RULES } from '../../authoring/check/rules.js';
import { formatCheckReport } from '../../authoring/check/text.js';
import { FOR_TRIALS } from '../../authoring/check/trials.js';
import { assertRegisters } from '../../authoring/plugin/missing.js';
import { Snapshot } from '../../catalog/snapshot.js';
import { AdapterError, UsageError } from '../../util/errors.js';
import type { CommandAction } from '../context.js';
import { chosenAbilities, type FindingOptions, printRules, reporterFor } from '../findings.js';
import { assertSoleSource, startPluginSite, trialProgress } from '../plugin-site.js';
import type { PluginOptions } from '../with-plugins.js';

export const check: CommandAction<PluginOptions & FindingOptions> = async (context) => {
  const { options, terminal, signal } = context;
  if (options.rules) return printRules(context, CHECK_RULES);
  if (!options.plugin)
    throw new UsageError('check needs --plugin.', 'It runs every ability, so it never runs on a live site.');
  assertSoleSource(context);
  const report = reporterFor(options);
  const site = await startPluginSite(context, FOR_TRIALS);
  try {
    const adapter = await context.open({ source: await site.sourceAs() });
    const plugin = await site.inspect();
    assertRegisters(plugin);
    // Without config, whose overrides would hide what the author declared.
    const snapshot = new Snapshot({ abilities: plugin.registered, categories: [] });
    const chosen = chosenAbilities(adapter, snapshot, plugin);
    if (chosen.abilities.length === 0)
      throw new AdapterError(
        'no_abilities',
        'WordPress rejected every ability, so there is nothing to run.',
        {
          hint: '`lint --plugin` shows each cause with its fix.',
        },
      );
    const target = {
      ...chosen,
      signal,
      onTrial: trialProgress(terminal),
      maxResultTokens: adapter.settings.maxResultTokens,
      locate: plugin.locator.locate.bind(plugin.locator),
    };
    const { output, exitCode } = await report(
      adapter,
      (rules) => checkAbilities(site, { ...rules, ...target }),
      formatCheckReport,
    );
    terminal.print(...output);
    return exitCode;
  } finally {
    await site.stop();
  }
};
