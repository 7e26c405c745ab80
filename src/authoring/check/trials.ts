import { availableParallelism } from 'node:os';
import { join } from 'node:path';
import pLimit from 'p-limit';
import type { Ability } from '../../catalog/ability.js';
import type { SiteCopy } from '../../embedded/saved-state.js';
import { PACKAGE_ROOT } from '../../util/optional.js';
import type { PluginSite } from '../plugin/plugin-site.js';
import { createdId, creatorFor } from './creators.js';
import { examplesOf, type KnownIds, madeUpInputs } from './inputs.js';
import { ADMINISTRATOR, type Run, type Trial, VISITOR } from './model.js';
import { type Caller, runOn } from './request.js';

/** What a site must be started with. Made-up input may reach code that edits or deletes files, so it gets copies. */
export const FOR_TRIALS = {
  copyFiles: true,
  mustUse: ['check-site', 'database-watch', 'run-recorder'].map((name) =>
    join(PACKAGE_ROOT, `src/authoring/check/class-${name}.php`),
  ),
};

const MAX_AT_ONCE = 4;

export interface TrialOptions {
  readonly signal?: AbortSignal;
  readonly onTrial?: (done: number, total: number) => void;
}

type Attempt = (caller: Caller, input: unknown) => Promise<Run>;

const isOk = ({ outcome }: Run): boolean => outcome === 'ok';

/** Runs each ability as a visitor and as each role. Every run starts from the same state of the site. */
export async function runTrials(
  site: PluginSite,
  abilities: readonly Ability[],
  { signal, onTrial }: TrialOptions = {},
): Promise<Trial[]> {
  const { wordpress } = site;
  const ids = await wordpress.php<KnownIds>('return WP_Abilities_Check_Site::seed();');
  const signedIn = async (role: string) => ({ role, credentials: await wordpress.userWithRole(role) });
  const administrator = await signedIn(ADMINISTRATOR);
  const others: Caller[] = [];
  for (const role of await site.roles()) if (role !== ADMINISTRATOR) others.push(await signedIn(role));
  others.push({ role: VISITOR, credentials: {} });
  const withCopy = await wordpress.saveState();

  /** `prepare` runs first, on the same copy. */
  const attemptAt =
    (ability: Ability, prepare?: (copy: SiteCopy) => Promise<unknown>): Attempt =>
    (caller, input) =>
      withCopy(async (copy) => {
        signal?.throwIfAborted();
        await prepare?.(copy);
        const run = await runOn(site, copy, ability, caller, input);
        const repeats = caller === administrator && ability.annotations.idempotent && run.changes.length > 0;
        return repeats ? { ...run, repeat: await runOn(site, copy, ability, caller, input) } : run;
      });

  const first = new Map<Ability, Promise<Run[]>>();
  const firstRunsOf = (ability: Ability): Promise<Run[]> => {
    const runs =
      first.get(ability) ??
      runEach(attemptAt(ability), administrator, examplesOf(ability)).then(async (given) =>
        given.some(isOk)
          ? given
          : [...given, ...(await runEach(attemptAt(ability), administrator, madeUpInputs(ability, ids)))],
      );
    first.set(ability, runs);
    return runs;
  };

  /** An ability that found nothing to work on gets another turn, after its plugin has created that thing. */
  const asAdministrator = async (ability: Ability): Promise<[Attempt, Run[]]> => {
    const runs = await firstRunsOf(ability);
    const creator = !runs.some(isOk) && creatorFor(ability, abilities);
    const creation = creator && (await firstRunsOf(creator)).find(isOk);
    const id = creation && createdId(creation.answer);
    if (!creator || !creation || !id) return [attemptAt(ability), runs];
    const attempt = attemptAt(ability, (copy) => runOn(site, copy, creator, administrator, creation.input));
    return [attempt, [...(await runEach(attempt, administrator, madeUpInputs(ability, ids, id))), ...runs]];
  };

  let done = 0;
  // WebAssembly runs one request at a time, and the others would use up their time waiting.
  const limit = pLimit(wordpress.runtime === 'wasm' ? 1 : Math.min(availableParallelism(), MAX_AT_ONCE));
  const trialOf = async (ability: Ability): Promise<Trial> => {
    const [attempt, administrators] = await asAdministrator(ability);
    const runs = [...administrators];
    const inputs = tellingInputs(runs);
    for (const caller of others) {
      const isUntrusted = caller.role === VISITOR || caller.role === 'subscriber';
      runs.push(...(await runEach(attempt, caller, isUntrusted ? inputs : inputs.slice(0, 1))));
    }
    onTrial?.(++done, abilities.length);
    return { ability, runs };
  };
  return Promise.all(abilities.map((ability) => limit(trialOf, ability)));
}

async function runEach(attempt: Attempt, caller: Caller, inputs: readonly unknown[]): Promise<Run[]> {
  const runs: Run[] = [];
  for (const input of inputs) runs.push(await attempt(caller, input));
  return runs;
}

/** Of the administrator's inputs, the one that got furthest, and then any others that changed the site. */
function tellingInputs(runs: readonly Run[]): unknown[] {
  const progress = ({ changes, outcome, admitted }: Run) =>
    [changes.length > 0, outcome === 'ok', admitted, outcome !== 'invalid-input'].filter(Boolean).length;
  return runs
    .toSorted((a, b) => progress(b) - progress(a))
    .filter(({ changes }, at) => at === 0 || changes.length > 0)
    .map(({ input }) => input);
}
