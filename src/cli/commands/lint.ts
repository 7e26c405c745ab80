import { lint as lintSnapshot } from '../../authoring/lint/lint.js';
import { Locator, readSources } from '../../authoring/lint/locate.js';
import { formatLintReport } from '../../authoring/lint/reporters.js';
import { LINT_RULES } from '../../authoring/lint/rules/index.js';
import { DERIVED } from '../../catalog/origin.js';
import { Snapshot } from '../../catalog/snapshot.js';
import { type SourceOptions, withAuthorSource } from '../author-source.js';
import type { CommandAction } from '../context.js';
import { chosenAbilities, type FindingOptions, printRules, reporterFor } from '../findings.js';

export const lint: CommandAction<SourceOptions & FindingOptions> = async (context) => {
  if (context.options.rules) return printRules(context, LINT_RULES);
  const report = reporterFor(context.options);
  return withAuthorSource(context, async ({ adapter, plugin }) => {
    const listed = await adapter.session().site().catalog.read('reloaded');
    const derived = listed.abilities.filter(({ origin }) => origin.name === DERIVED.name);
    const snapshot = plugin
      ? new Snapshot({
          abilities: [...plugin.registered, ...derived.map(({ definition }) => definition)],
          categories: [],
        })
      : listed;
    const locator = plugin?.locator ?? new Locator(readSources(adapter.settings.catalog ?? []));
    const target = {
      ...chosenAbilities(adapter, snapshot, plugin, derived),
      locate: locator.locate.bind(locator),
    };
    return report(adapter, (options) => lintSnapshot(snapshot, { ...options, ...target }), formatLintReport);
  });
};
