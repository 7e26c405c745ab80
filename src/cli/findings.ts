import type { Adapter } from '../adapter/adapter.js';
import { Baseline } from '../authoring/lint/baseline.js';
import { type RuleDescription, SEVERITIES, type Severity } from '../authoring/lint/model.js';
import type { LintReport, RuleOptions } from '../authoring/lint/report.js';
import { LINT_FORMATS, type LintFormat } from '../authoring/lint/reporters.js';
import type { Inspection } from '../authoring/plugin/plugin-site.js';
import type { Ability } from '../catalog/ability.js';
import type { Snapshot } from '../catalog/snapshot.js';
import { decide } from '../policy/decide.js';
import { UsageError } from '../util/errors.js';
import type { Outcome } from './author-source.js';
import type { CommandContext } from './context.js';
import { choiceOption } from './option-values.js';
import { type Part, styled } from './terminal.js';

/** The flags that `lint` and `check` share. */
export interface FindingOptions {
  readonly format?: string;
  readonly disable?: string;
  readonly failOn?: string;
  readonly baseline?: string;
  readonly updateBaseline?: boolean;
  readonly rules?: boolean;
  readonly json?: boolean;
}

const COLOURS = { error: 'red', warning: 'yellow', note: 'cyan' } as const;

const coloured = (text: string): Part[] =>
  text
    .split(/(?<=^ {2})(error|warning|note)(?= )/m)
    .map((part, at) => (at % 2 === 1 ? styled(COLOURS[part as Severity], part) : part));

export function printRules({ options, terminal }: CommandContext, rules: readonly RuleDescription[]): number {
  if (options.json) terminal.json({ rules });
  else
    terminal.table(
      rules.map(({ id, severity, summary }) => [id, styled(COLOURS[severity], severity), summary]),
    );
  return 0;
}

/** Only the filters choose: an ability that policy hides from agents still has an author. */
export function chosenAbilities(
  adapter: Adapter,
  snapshot: Snapshot,
  plugin: Inspection | undefined,
  derived: readonly Ability[] = [],
) {
  const session = adapter.session();
  const { caller } = session.viewOf(session.site(), snapshot);
  const isChosen = (ability: Ability) => decide(ability, caller, ['excluded', 'filtered']).visible;
  const names = plugin && new Set([...plugin.registrations, ...derived].map(({ name }) => name));
  const abilities = snapshot.abilities.filter(
    (ability) => (names?.has(ability.name) ?? true) && isChosen(ability),
  );
  // Of an ability that WordPress rejected, only the name is known.
  const registrations = (plugin?.registrations ?? []).filter(({ name }) =>
    isChosen(snapshot.get(name) ?? adapter.config.current.factory.create({ name })),
  );
  if (abilities.length + registrations.length === 0 && (names?.size ?? snapshot.abilities.length) > 0)
    throw new UsageError('The filters leave no ability to lint.');
  return { abilities, registrations };
}

/** Reads the flags at once, so that a mistake in them shows before WordPress starts. */
export function reporterFor(options: FindingOptions) {
  const format = choiceOption('--format', LINT_FORMATS, options.format ?? (options.json ? 'json' : 'text'));
  const failOn = choiceOption('--fail-on', SEVERITIES, options.failOn ?? 'error');
  const disabled = (options.disable?.split(/[\s,]+/) ?? []).filter(Boolean).map((id) => [id, 'off'] as const);
  const { baseline: path, updateBaseline } = options;
  if (updateBaseline && path === undefined) throw new UsageError('--update-baseline needs --baseline FILE.');
  const openBaseline = () =>
    path === undefined ? undefined : updateBaseline ? Baseline.forUpdate(path) : Baseline.read(path);
  openBaseline();

  return async <Report extends LintReport>(
    { settings }: Adapter,
    find: (options: RuleOptions) => Promise<Report>,
    write: (report: Report, format: LintFormat) => string,
    failsAnyway: (report: Report) => boolean = () => false,
  ): Promise<Outcome> => {
    const baseline = openBaseline();
    const rules = { ...settings.lint?.rules, ...Object.fromEntries(disabled) };
    const report = await find({ rules, ignore: settings.lint?.ignore, baseline });
    if (updateBaseline) await baseline?.save();
    const text = write(report, format);
    const failing = SEVERITIES.slice(0, SEVERITIES.indexOf(failOn) + 1);
    const fails = failsAnyway(report) || failing.some((severity) => report.counts[severity] > 0);
    return { output: format === 'text' ? coloured(text) : [text], exitCode: fails ? 1 : 0 };
  };
}
