import { setImmediate } from 'node:timers/promises';
import type { Ability } from '../../catalog/ability.js';
import { namePattern } from '../../catalog/patterns.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import { loadTokenCounter } from '../../results/tokens.js';
import { UsageError } from '../../util/errors.js';
import { nearest, oneLine } from '../../util/text.js';
import { groupBy } from '../group-by.js';
import type { Registration } from '../plugin/registration.js';
import { type Finding, type Location, type Problem, type Rule, SEVERITIES, type Severity } from './model.js';
import { LINT_RULES } from './rules/index.js';
import { Subject } from './subject.js';

export interface LintOptions {
  /** Rule id to the severity that it should have, or `off`. */
  readonly rules?: Readonly<Record<string, Severity | 'off'>> | undefined;
  /** Name pattern to the ids of the rules that do not apply to those abilities. */
  readonly ignore?: Readonly<Record<string, readonly string[]>> | undefined;
  /** The abilities to check, if not all. */
  readonly abilities?: readonly Ability[] | undefined;
  readonly registrations?: readonly Registration[] | undefined;
  readonly locate?: ((ability: string, pointer: string) => Location | undefined) | undefined;
}

export interface LintReport {
  readonly version: 1;
  /** How many abilities were checked. */
  readonly abilities: number;
  readonly counts: Readonly<Record<Severity, number>>;
  readonly findings: readonly Finding[];
}

const MAX_FIXES = 5;
const MAX_FURTHER_PLACES = 100;

function assertKnown(ids: readonly string[]): void {
  const known = LINT_RULES.map(({ id }) => id);
  const unknown = ids.find((id) => !known.includes(id));
  if (unknown === undefined) return;
  throw new UsageError(
    `There is no lint rule ${JSON.stringify(oneLine(unknown, 60))}.`,
    `The nearest is ${nearest(unknown, known)}; lint --rules lists them all.`,
  );
}

/** A fault that an ability repeats is one finding, since it is one habit to change. */
function fold(first: Problem, others: readonly Problem[]): Problem & Pick<Finding, 'alsoAt'> {
  const alsoAt = [...new Set(others.map(({ pointer }) => pointer))].filter((at) => at !== first.pointer);
  if (alsoAt.length === 0) return first;
  const fixes = new Set([first, ...others].slice(0, MAX_FIXES).map(({ fix }) => fix));
  return { ...first, fix: [...fixes].join('\n'), alsoAt: alsoAt.slice(0, MAX_FURTHER_PLACES) };
}

/** Checks abilities as their authors wrote them. Findings come by ability, the gravest first. */
export async function lint(snapshot: Snapshot, options: LintOptions = {}): Promise<LintReport> {
  const { rules = {}, ignore = {}, abilities = snapshot.abilities, registrations = [], locate } = options;
  assertKnown([...Object.keys(rules), ...Object.values(ignore).flat()]);
  const exemptions = Object.entries(ignore).map(([pattern, ids]) => ({ pattern: namePattern(pattern), ids }));
  const subjects = abilities.map((ability) => new Subject(ability));
  const context = { snapshot, registrations, subjects, countTokens: await loadTokenCounter() };

  const findingsOf = (rule: Rule): Finding[] => {
    const severity = rules[rule.id] ?? rule.severity;
    if (severity === 'off') return [];
    return groupBy(rule.check(context), ([name]) => name).flatMap(([[ability, first], ...others]) => {
      // Nobody polishes an ability that is on its way out, but it can still break a client.
      if (rule.severity !== 'error' && snapshot.get(ability)?.card.deprecated) return [];
      if (exemptions.some(({ pattern, ids }) => ids.includes(rule.id) && pattern.matches(ability))) return [];
      const problem = fold(
        first,
        others.map(([, other]) => other),
      );
      const location = locate?.(ability, problem.pointer);
      return { rule: rule.id, severity, ability, ...problem, ...(location && { location }) };
    });
  };
  const findings: Finding[] = [];
  for (const rule of LINT_RULES) {
    // Thousands of abilities take seconds, in which a server must go on answering.
    await setImmediate();
    for (const finding of findingsOf(rule)) findings.push(finding);
  }
  const weight = ({ severity }: Finding) => SEVERITIES.indexOf(severity);
  findings.sort((a, b) => (a.ability === b.ability ? weight(a) - weight(b) : a.ability < b.ability ? -1 : 1));
  const count = (severity: Severity) => findings.filter((finding) => finding.severity === severity).length;
  const counts = { error: count('error'), warning: count('warning'), note: count('note') };
  const checked = new Set([...abilities, ...registrations].map(({ name }) => name));
  return { version: 1, abilities: checked.size, counts, findings };
}
