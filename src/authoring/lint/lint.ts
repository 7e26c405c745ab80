import type { Ability } from '../../catalog/ability.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import { loadTokenCounter } from '../../results/tokens.js';
import { UsageError } from '../../util/errors.js';
import { nearest, oneLine } from '../../util/text.js';
import { CHECK_RULES } from '../check/rules/index.js';
import type { Registration } from '../plugin/registration.js';
import type { Rule } from './model.js';
import { applyRules, type LintReport, type RuleOptions } from './report.js';
import { LINT_RULES } from './rules/index.js';
import { Subject } from './subject.js';

export type { LintReport };

export interface LintOptions extends RuleOptions {
  /** The abilities to check, if not all. */
  readonly abilities?: readonly Ability[] | undefined;
  readonly registrations?: readonly Registration[] | undefined;
}

/** `lint` and `check` share one part of the config, so each knows the other's rules. */
export function assertKnownRules({ rules = {}, ignore = {} }: RuleOptions): void {
  const known = [...LINT_RULES, ...CHECK_RULES].map(({ id }) => id);
  const unknown = [...Object.keys(rules), ...Object.values(ignore).flat()].find((id) => !known.includes(id));
  if (unknown === undefined) return;
  throw new UsageError(
    `There is no lint rule ${JSON.stringify(oneLine(unknown, 60))}.`,
    `The nearest is ${nearest(unknown, known)}; lint --rules and check --rules list them all.`,
  );
}

/** Checks abilities as their authors wrote them. Findings come by ability, the gravest first. */
export async function lint(snapshot: Snapshot, options: LintOptions = {}): Promise<LintReport> {
  const { abilities = snapshot.abilities, registrations = [] } = options;
  assertKnownRules(options);
  const subjects = abilities.map((ability) => new Subject(ability));
  const context = { snapshot, registrations, subjects, countTokens: await loadTokenCounter() };
  // Nobody polishes an ability that is on its way out, but it can still break a client.
  const applies = ({ severity }: Rule, name: string) =>
    severity === 'error' || !snapshot.get(name)?.card.deprecated;
  const checked = new Set([...abilities, ...registrations].map(({ name }) => name));
  return {
    version: 1,
    abilities: checked.size,
    ...(await applyRules(LINT_RULES, context, options, applies)),
  };
}
