import type { Ability } from '../../catalog/ability.js';
import { loadTokenCounter } from '../../results/tokens.js';
import { assertKnownRules } from '../lint/lint.js';
import { php } from '../lint/php.js';
import { applyRules, type LintReport, type RuleOptions } from '../lint/report.js';
import type { PluginSite } from '../plugin/plugin-site.js';
import type { Registration } from '../plugin/registration.js';
import { type AbilityAccess, accessOf, type Unexercised, whyUnexercised } from './access.js';
import { CHECK_RULES } from './rules.js';
import { runTrials, type TrialOptions } from './trials.js';

export interface CheckOptions extends RuleOptions, TrialOptions {
  readonly abilities: readonly Ability[];
  readonly registrations: readonly Registration[];
  readonly maxResultTokens: number;
}

export interface CheckReport extends LintReport {
  /** How many calls were made. */
  readonly runs: number;
  readonly access: readonly AbilityAccess[];
  readonly unexercised: readonly Unexercised[];
}

/** Runs abilities on a site that was started with `FOR_TRIALS`, and reports the faults that showed. */
export async function check(site: PluginSite, options: CheckOptions): Promise<CheckReport> {
  const { abilities, registrations, maxResultTokens } = options;
  assertKnownRules(options);
  const trials = await runTrials(site, abilities, options);
  const runs = trials.flatMap((trial) => trial.runs);
  const named = new Set([
    ...abilities.flatMap(({ capabilities }) => capabilities),
    ...runs.flatMap(({ missingCapabilities }) => missingCapabilities),
  ]);
  const [capabilities, unheldCapabilities] = await site.wordpress.php<[string[], string[]]>(
    `return [WP_Abilities_Check_Site::capabilities(), WP_Abilities_Check_Site::unheld(${php([...named])})];`,
  );
  const countTokens = await loadTokenCounter();
  const context = { trials, registrations, capabilities, unheldCapabilities, maxResultTokens, countTokens };
  const rejected = registrations.flatMap(({ name, rejection }) =>
    rejection ? { ability: name, reason: `WordPress rejected it: ${rejection}` } : [],
  );
  return {
    version: 1,
    abilities: abilities.length,
    ...(await applyRules(CHECK_RULES, context, options)),
    runs: runs.length + runs.filter(({ repeat }) => repeat).length,
    access: trials.map(accessOf),
    unexercised: [...trials.flatMap((trial) => whyUnexercised(trial) ?? []), ...rejected],
  };
}
