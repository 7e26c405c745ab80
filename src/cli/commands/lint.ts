import { type LintOptions, lint as lintSnapshot } from '../../authoring/lint/lint.js';
import { Locator, readSources } from '../../authoring/lint/locate.js';
import { SEVERITIES } from '../../authoring/lint/model.js';
import { formatLintReport, LINT_FORMATS } from '../../authoring/lint/reporters.js';
import { LINT_RULES } from '../../authoring/lint/rules/index.js';
import { Snapshot } from '../../catalog/snapshot.js';
import { decide } from '../../policy/decide.js';
import { UsageError } from '../../util/errors.js';
import { type SourceOptions, type Workspace, withAuthorSource } from '../author-source.js';
import type { CommandAction } from '../context.js';
import { choiceOption } from '../option-values.js';
import { type Part, styled } from '../terminal.js';

interface Options extends SourceOptions {
  readonly format?: string;
  readonly disable?: string;
  readonly failOn?: string;
  readonly rules?: boolean;
}

const COLOURS = { error: 'red', warning: 'yellow', note: 'cyan' } as const;

const coloured = (text: string): Part[] =>
  text
    .split(/(?<=^ {2})(error|warning|note)/m)
    .map((part, at) => (at % 2 === 1 ? styled(COLOURS[part as keyof typeof COLOURS], part) : part));

/** Only the filters choose what is linted: an ability that policy hides from agents still has an author. */
async function targetOf({ adapter, plugin }: Workspace): Promise<[Snapshot, LintOptions]> {
  const session = adapter.session();
  const site = session.site();
  const snapshot = plugin
    ? new Snapshot({ abilities: plugin.registered, categories: [] })
    : await site.catalog.read('reloaded');
  const { caller } = session.viewOf(site, snapshot);
  const locator = plugin?.locator ?? new Locator(readSources(adapter.settings.catalog ?? []));
  const abilities = snapshot.abilities.filter(
    (ability) =>
      (!plugin || locator.abilities.has(ability.name)) &&
      decide(ability, caller, ['excluded', 'filtered']).visible,
  );
  if (abilities.length === 0 && snapshot.abilities.length > 0 && !plugin)
    throw new UsageError('The filters leave no ability to lint.');
  return [
    snapshot,
    {
      abilities,
      registrations: plugin?.registrations,
      locate: (name, pointer) => locator.locate(name, pointer),
    },
  ];
}

export const lint: CommandAction<Options> = async (context) => {
  const { options, terminal } = context;
  if (options.rules) {
    if (options.json) terminal.json({ rules: LINT_RULES });
    else
      terminal.table(
        LINT_RULES.map(({ id, severity, summary }) => [id, styled(COLOURS[severity], severity), summary]),
      );
    return 0;
  }
  const format = choiceOption('--format', LINT_FORMATS, options.format ?? (options.json ? 'json' : 'text'));
  const failOn = choiceOption('--fail-on', SEVERITIES, options.failOn ?? 'error');
  const disabled = (options.disable?.split(/[\s,]+/) ?? []).filter(Boolean).map((id) => [id, 'off'] as const);

  return withAuthorSource(context, async (workspace) => {
    const [snapshot, target] = await targetOf(workspace);
    const configured = workspace.adapter.settings.lint;
    const rules = { ...configured?.rules, ...Object.fromEntries(disabled) };
    const report = await lintSnapshot(snapshot, { ...target, rules, ignore: configured?.ignore });
    const text = formatLintReport(report, format);
    const fails = SEVERITIES.slice(0, SEVERITIES.indexOf(failOn) + 1).some(
      (severity) => report.counts[severity] > 0,
    );
    return { output: format === 'text' ? coloured(text) : [text], exitCode: fails ? 1 : 0 };
  });
};
