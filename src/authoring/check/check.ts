import type { Ability } from '../../catalog/ability.js';
import { loadTokenCounter } from '../../results/tokens.js';
import { parseJson } from '../../schema/json.js';
import { assertKnownRules } from '../lint/lint.js';
import { php } from '../lint/php.js';
import { applyRules, type LintReport, type RuleOptions } from '../lint/report.js';
import type { PluginSite } from '../plugin/plugin-site.js';
import type { Registration } from '../plugin/registration.js';
import { type AbilityAccess, accessOf, type Unexercised, whyUnexercised } from './access.js';
import type { AccessFile } from './access-file.js';
import { longestList } from './answers.js';
import { MANY_ITEMS, pageSizeParameterOf } from './probes.js';
import { CHECK_RULES } from './rules/index.js';
import { runTrials, type TrialOptions } from './trials.js';
import type { Undo } from './undo.js';

export interface CheckOptions extends RuleOptions, TrialOptions {
  readonly abilities: readonly Ability[];
  readonly registrations: readonly Registration[];
  readonly maxResultTokens: number;
  readonly accessFile?: AccessFile | undefined;
  /** The REST namespaces of the plugins that `--routes` left out. */
  readonly otherRoutes?: readonly string[];
}

export interface CheckReport extends LintReport {
  /** How many calls were made. */
  readonly runs: number;
  readonly access: readonly AbilityAccess[];
  readonly unexercised: readonly Unexercised[];
  readonly uncheckedRoutes: readonly string[];
  readonly undo: readonly Undo[];
  /** The reads that take no page size and return every item. That is fine for a list that stays short. */
  readonly unpaged: readonly string[];
}

/** Runs abilities on a site that was started with `FOR_TRIALS`, and reports the faults that showed. */
export async function check(site: PluginSite, options: CheckOptions): Promise<CheckReport> {
  const { abilities, registrations, maxResultTokens, accessFile, creators = abilities } = options;
  assertKnownRules(options);
  accessFile?.assertRoles(await site.roles());
  const { trials, items, requests } = await runTrials(site, abilities, options);
  const access = trials.map(accessOf);
  const accessDifferences =
    (await accessFile?.compare(
      access,
      creators.map(({ name }) => name),
    )) ?? [];
  const runs = trials.flatMap((trial) => trial.runs);
  const named = new Set([
    ...abilities.flatMap(({ capabilities }) => capabilities),
    ...runs.flatMap(({ missingCapabilities }) => missingCapabilities),
  ]);
  const [capabilities, unheldCapabilities] = await site.wordpress.php<[string[], string[]]>(
    `return [WP_Abilities_Check_Site::capabilities(), WP_Abilities_Check_Site::unheld(${php([...named])})];`,
  );
  const countTokens = await loadTokenCounter();
  const context = {
    trials,
    items,
    accessDifferences,
    registrations,
    capabilities,
    unheldCapabilities,
    maxResultTokens,
    countTokens,
  };
  const rejected = registrations.flatMap(({ name, rejection }) =>
    rejection ? { ability: name, reason: `WordPress rejected it: ${rejection}` } : [],
  );
  return {
    version: 1,
    abilities: new Set([...abilities, ...registrations].map(({ name }) => name)).size,
    ...(await applyRules(CHECK_RULES, context, options)),
    runs: requests,
    access,
    unexercised: [...trials.flatMap((trial) => whyUnexercised(trial) ?? []), ...rejected],
    uncheckedRoutes: options.otherRoutes ?? [],
    undo: trials.flatMap(({ undo }) => undo ?? []),
    unpaged: trials
      .filter(({ ability }) => !pageSizeParameterOf(ability))
      .filter(({ probes }) => longestList(parseJson(probes.crowded?.answer ?? '')) >= MANY_ITEMS)
      .map(({ ability }) => ability.name),
  };
}
