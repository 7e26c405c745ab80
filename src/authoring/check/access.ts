import { groupBy } from '../../util/group-by.js';
import { canonicalJson } from '../../util/json.js';
import { oneLine } from '../../util/text.js';
import { ADMINISTRATOR, hadEffect, isOk, type Run, type Trial } from './model.js';

/** Who got in, with the inputs that were tried. A role in neither list never got as far as a permission check. */
export interface AbilityAccess {
  readonly ability: string;
  readonly allowed: readonly string[];
  readonly refused: readonly string[];
  /** One of the refused roles, which was then seen to get in with an item of its own. */
  readonly ownOnly?: string;
}

export interface Unexercised {
  readonly ability: string;
  readonly reason: string;
}

/** A callback may also turn a user away itself, so an error counts as getting in only if the administrator gets one too. */
export function gotIn(run: Run, { runs }: Trial): boolean {
  if (!run.admitted || hadEffect(run)) return run.admitted;
  const failsForAdministrator = ({ role, input, outcome }: Run) =>
    role === ADMINISTRATOR && outcome !== 'ok' && canonicalJson(input) === canonicalJson(run.input);
  return run.outcome === 'error' ? runs.some(failsForAdministrator) : run.outcome !== 'refused';
}

export function accessOf(trial: Trial): AbilityAccess {
  const judged = trial.runs.filter(({ admitted, outcome }) => admitted || outcome === 'refused');
  const byRole = groupBy(judged, ({ role }) => role);
  const roles = (allowed: boolean) =>
    byRole.filter((runs) => runs.some((run) => gotIn(run, trial)) === allowed).map(([{ role }]) => role);
  const { own } = trial.probes;
  return {
    ability: trial.ability.name,
    allowed: roles(true),
    refused: roles(false),
    ...(own && isOk(own) && { ownOnly: own.role }),
  };
}

/** Why no read gave a result or no write changed anything, so that faults past that point cannot be seen. */
export function whyUnexercised({ ability, runs, probes }: Trial): Unexercised | undefined {
  const answered = [...runs, ...(probes.switchedOff ?? [])].filter(({ outcome }) =>
    ['ok', 'invalid-output', 'crash'].includes(outcome),
  );
  if (ability.effect === 'read' ? answered.length > 0 : answered.some(hadEffect)) return undefined;
  const run =
    answered[0] ??
    runs.find(({ admitted }) => admitted) ??
    runs.find(({ outcome }) => outcome === 'refused') ??
    runs[0];
  const said = oneLine(run?.answer ?? '', 200);
  const reason = run?.hosts.length
    ? `It needs ${run.hosts[0]}, and the embedded site makes no HTTP requests.`
    : run && isOk(run)
      ? `It changed nothing in the database, and answered: ${said}`
      : run?.admitted
        ? `It answered with an error: ${said}`
        : run?.outcome === 'refused'
          ? `Nobody got in: ${said}`
          : `No input was accepted: ${said}`;
  return { ability: ability.name, reason };
}
