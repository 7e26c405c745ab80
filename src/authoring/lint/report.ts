import { setImmediate } from 'node:timers/promises';
import { namePattern } from '../../catalog/patterns.js';
import { groupBy } from '../../util/group-by.js';
import type { Baseline } from './baseline.js';
import { type Finding, type Location, type Problem, type Rule, SEVERITIES, type Severity } from './model.js';

export interface RuleOptions {
  /** Rule id to the severity that it should have, or `off`. */
  readonly rules?: Readonly<Record<string, Severity | 'off'>> | undefined;
  /** Name pattern to the ids of the rules that do not apply to those abilities. */
  readonly ignore?: Readonly<Record<string, readonly string[]>> | undefined;
  readonly baseline?: Baseline | undefined;
  readonly locate?: ((ability: string, pointer: string) => Location | undefined) | undefined;
}

export interface LintReport {
  readonly version: 1;
  /** How many abilities were checked. */
  readonly abilities: number;
  readonly counts: Readonly<Record<Severity, number>>;
  readonly findings: readonly Finding[];
  /** With a baseline: how many of its faults are still there and not reported, and how many are gone. */
  readonly baseline?: { readonly known: number; readonly gone: number };
}

const MAX_FURTHER_PLACES = 100;

/** A fault that an ability repeats is one finding, since it is one habit to change. */
function fold([first, ...others]: readonly [Problem, ...Problem[]]): Problem & Pick<Finding, 'alsoAt'> {
  const alsoAt = [...new Set(others.map(({ pointer }) => pointer))].filter((at) => at !== first.pointer);
  const fixes = new Set([first, ...others].map(({ fix }) => fix));
  const fix = [...fixes].join('\n');
  return { ...first, fix, ...(alsoAt.length > 0 && { alsoAt: alsoAt.slice(0, MAX_FURTHER_PLACES) }) };
}

/** Findings come by ability, the gravest first. `applies` can spare an ability a rule. */
export async function applyRules<Context>(
  all: readonly Rule<Context>[],
  context: Context,
  { rules = {}, ignore = {}, baseline, locate }: RuleOptions,
  applies: (rule: Rule<Context>, ability: string) => boolean = () => true,
): Promise<Omit<LintReport, 'version' | 'abilities'>> {
  const exemptions = Object.entries(ignore).map(([pattern, ids]) => ({ pattern: namePattern(pattern), ids }));
  const findingsOf = (rule: Rule<Context>): Finding[] => {
    const severity = rules[rule.id] ?? rule.severity;
    if (severity === 'off') return [];
    return groupBy(rule.check(context), ([name]) => name).flatMap((group) => {
      const [[ability]] = group;
      const isExempt = exemptions.some(
        ({ pattern, ids }) => ids.includes(rule.id) && pattern.matches(ability),
      );
      if (isExempt || !applies(rule, ability)) return [];
      const [first, ...others] = group
        .map(([, problem]) => problem)
        .filter(({ pointer }) => !baseline?.accepts({ ability, rule: rule.id, pointer }));
      if (!first) return [];
      const location = first.location ?? locate?.(ability, first.pointer);
      return { rule: rule.id, severity, ability, ...fold([first, ...others]), ...(location && { location }) };
    });
  };
  const findings: Finding[] = [];
  for (const rule of all) {
    // Thousands of abilities take seconds, in which a server must go on answering.
    await setImmediate();
    for (const finding of findingsOf(rule)) findings.push(finding);
  }
  const weight = ({ severity }: Finding) => SEVERITIES.indexOf(severity);
  findings.sort((a, b) => (a.ability === b.ability ? weight(a) - weight(b) : a.ability < b.ability ? -1 : 1));
  const count = (severity: Severity) => findings.filter((finding) => finding.severity === severity).length;
  const counts = { error: count('error'), warning: count('warning'), note: count('note') };
  return { counts, findings, ...(baseline && { baseline: baseline.counts }) };
}
