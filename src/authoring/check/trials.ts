import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Ability } from '../../catalog/ability.js';
import type { WithCopy } from '../../embedded/saved-state.js';
import { distinct } from '../../schema/json.js';
import { asObject, isObject } from '../../util/json.js';
import { PACKAGE_ROOT } from '../../util/optional.js';
import { php } from '../lint/php.js';
import type { PluginSite } from '../plugin/plugin-site.js';
import { textsOf } from './answers.js';
import { OWNER_KEY } from './edits.js';
import { withFilters } from './filters.js';
import { examplesOf, madeUpInputs, parametersOf } from './inputs.js';
import { type Item, pluginTableOf, postIdOf, postTypeOf } from './items.js';
import { ADMINISTRATOR, hadEffect, isOk, isUntrusted, type Run, type Trial } from './model.js';
import { idParameterOf, MANY_ITEMS, runProbes, withId } from './probes.js';
import { type KnownIds, References } from './references.js';
import { Runner } from './runner.js';
import { runSequences } from './sequences.js';
import { type Setting, settingsFor } from './settings.js';
import { firstOf, type Stock, stockSite } from './stock.js';
import { addCompanion, tryUndo } from './undo.js';

/** What a site must be started with. Made-up input may reach code that edits or deletes files, so it gets copies. */
export const FOR_TRIALS = {
  copyFiles: true,
  mustUse: ['check-site', 'database-watch', 'run-recorder'].map((name) =>
    join(PACKAGE_ROOT, `src/authoring/check/class-${name}.php`),
  ),
};

const MAX_AT_ONCE = 4;
/** A value that only the person who made an item knows. */
const PROOF = /token|secret|signature|hash|(cancel\w*|manage\w*|access|confirm\w*|edit|order)_?(key|code)$/i;

export interface TrialOptions {
  readonly signal?: AbortSignal;
  readonly onTrial?: (done: number, total: number) => void;
  /** Leaves out the probes and the undo, which say nothing about who gets in. */
  readonly accessOnly?: boolean;
  /** The abilities that may make items, if more than those that are tried. */
  readonly creators?: readonly Ability[];
}

export interface Trials {
  readonly trials: readonly Trial[];
  readonly items: readonly Item[];
  readonly requests: number;
}

/** Runs each ability as a visitor and as each role, on items that the plugin has made for the administrator. */
export async function runTrials(
  site: PluginSite,
  abilities: readonly Ability[],
  { signal, onTrial, accessOnly, creators = abilities }: TrialOptions = {},
): Promise<Trials> {
  const ids = await site.wordpress.php<KnownIds>('return WP_Abilities_Check_Site::seed();');
  const runner = await Runner.for(site, signal);
  const full = await stockSite(runner, ids, creators);
  if (!accessOnly) await addCompanion(site);
  let crowdedState: Promise<WithCopy | undefined> | undefined;
  const crowded = () => (crowdedState ??= crowd(full));

  const trialOf = async (ability: Ability): Promise<Trial> => {
    const [{ stock, item }, runs] = await asAdministrator(
      runner,
      ability,
      settingsFor(ability, full, creators, runner),
    );
    const [best] = runs.toSorted((a, b) => progress(b) - progress(a)) as [Run];
    const inputs = inputsForOthers(ability, best, runs, { stock, item });
    for (const role of runner.roles.filter((each) => each !== ADMINISTRATOR)) {
      const triesAll = isUntrusted(role) || role === 'contributor';
      const chosen = triesAll ? inputs : inputs.filter((input, at) => at === 0 || 'role' in asObject(input));
      runs.push(...(await runner.each(stock.state, ability, role, chosen)));
    }
    const trial = { ability, item, runs, probes: {} };
    if (accessOnly || !isOk(best)) return trial;
    const probing = { runner, stock, trial, abilities: creators, best, crowded };
    const single = await runProbes(probing);
    const probes = {
      ...single,
      ...(await runSequences(probing, single.own)),
      filtered: await withFilters(probing),
    };
    const isUndone = ability.effect !== 'read' && hadEffect(best);
    return {
      ...trial,
      probes,
      undo: isUndone ? await tryUndo(runner, stock.state, ability, best.input) : undefined,
    };
  };

  let done = 0;
  // WebAssembly runs one request at a time, and the others would use up their time waiting.
  const limit = pLimit(site.wordpress.runtime === 'wasm' ? 1 : Math.min(availableParallelism(), MAX_AT_ONCE));
  const trials = await Promise.all(
    abilities.map((ability) => limit(trialOf, ability).finally(() => onTrial?.(++done, abilities.length))),
  );
  return { trials, items: full.items, requests: runner.count };
}

const progress = (run: Run): number =>
  [hadEffect(run), isOk(run), run.admitted, run.outcome !== 'invalid-input'].filter(Boolean).length;

/** Tries one setting after another until the ability works, and gives the one in which it got furthest. */
async function asAdministrator(
  runner: Runner,
  ability: Ability,
  settings: AsyncIterable<Setting>,
): Promise<[Setting, Run[]]> {
  const works = (run: Run) => isOk(run) && (ability.effect === 'read' || hadEffect(run));
  const attempts: [Setting, Run[]][] = [];
  for await (const setting of settings) {
    const { stock, item, repeated } = setting;
    const references = new References(ability, stock.ids, stock.items, item, repeated);
    const inputs = distinct([...madeUpInputs(ability, references), ...examplesOf(ability)]);
    const runs = await runner.each(stock.state, ability, ADMINISTRATOR, inputs);
    if (runs.some(works)) return [setting, runs];
    attempts.push([setting, runs]);
  }
  const furthest = ([, runs]: [Setting, Run[]]) => Math.max(...runs.map(progress));
  return attempts.toSorted((a, b) => furthest(b) - furthest(a))[0] as [Setting, Run[]];
}

/** The input that got furthest, and then others that could show more: with unpublished items, and with the administrator as the user. */
function inputsForOthers(
  ability: Ability,
  best: Run,
  runs: readonly Run[],
  { stock, item }: Setting,
): unknown[] {
  const isRead = ability.effect === 'read';
  const others = runs.filter((run) => (isRead ? isOk(run) : hadEffect(run))).map(({ input }) => input);
  const { items, ids, unpublishedPosts = {} } = stock;
  const idName = idParameterOf(ability, best.input, item);
  const seededType = Object.keys(unpublishedPosts).find(
    (type) => ids[type] === asObject(best.input)[idName ?? ''],
  );
  const type = item ? postTypeOf(item) : seededType;
  const unpublishedIds = [
    ...items.filter((other) => other.creator === item?.creator && other.isUnpublished).map(({ id }) => id),
    ...(type ? (unpublishedPosts[type] ?? []) : []),
  ];
  const reveals = isRead || (item && textsOf(item).some(([, text]) => best.answer.includes(text)));
  const unpublished = reveals ? unpublishedIds.flatMap((id) => withId(ability, best.input, item, id)) : [];
  // The plugin's items are the administrator's, so only that ID shows whether one user can ask for another's.
  const asOwner = Object.entries(parametersOf(ability))
    .filter(([name, { type }]) => OWNER_KEY.test(name) && type === 'integer')
    .map(([name]) => ({ ...asObject(best.input), [name]: best.userId }));
  const inputs = [best.input, ...others, ...unpublished, ...asOwner];
  return distinct(inputs.map((input) => withoutProof(input, idName, item)));
}

/** A guest may cancel a booking with its token, or with its ID and their email address. A stranger has neither. */
function withoutProof(input: unknown, idName: string | undefined, item: Item | undefined): unknown {
  if (!isObject(input) || !item) return input;
  const guess = (name: string, value: unknown) => {
    if (typeof value !== 'string' || !Object.values(item.fields).includes(value)) return value;
    if (PROOF.test(name)) return value.replace(/\w/g, 'a');
    return idName && /e-?mail/i.test(name) ? 'stranger@example.com' : value;
  };
  return Object.fromEntries(Object.entries(input).map(([name, value]) => [name, guess(name, value)]));
}

async function crowd(stock: Stock): Promise<WithCopy | undefined> {
  const firsts = stock.items.filter((item) => item === firstOf(item.creator, stock));
  const [tables, posts] = [[...new Set(firsts.flatMap(pluginTableOf))], firsts.flatMap(postIdOf)];
  if (tables.length + posts.length === 0) return undefined;
  return stock.state(async (copy) => {
    await copy.php(`WP_Abilities_Check_Site::multiply(${php(tables)}, ${php(posts)}, ${MANY_ITEMS});`);
    return copy.save();
  });
}
