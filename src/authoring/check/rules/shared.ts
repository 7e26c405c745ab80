import { oneLine } from '../../../util/text.js';
import type { Problem, Rule } from '../../lint/model.js';
import { place } from '../../lint/php.js';
import type { Edit } from '../edits.js';
import type { CheckContext, Run, Trial } from '../model.js';

export type CheckRule = Rule<CheckContext>;

export const PERMISSION = '/permission_callback';
export const EXECUTE = '/execute_callback';
export const ANNOTATIONS = '/meta/annotations';

export const requireCapability = (capability = '…'): string =>
  `${place(PERMISSION)} = fn () => current_user_can( '${capability}' );`;

/** Makes a rule's check from one that looks at one ability's runs. A route's problem is placed at its callback. */
export function eachTrial(
  check: (trial: Trial, context: CheckContext) => Iterable<Problem>,
): CheckRule['check'] {
  return (context) =>
    context.trials.flatMap((trial) =>
      [...check(trial, context)].map((problem) => {
        const location = problem.location ?? trial.runs.find(({ callback }) => callback)?.callback;
        return [trial.ability.name, { ...problem, location }] as const;
      }),
    );
}

/** How to see it again. */
export const seenWith = ({ role, input }: Run): string =>
  `Seen as ${role}, with ${input === undefined ? 'no input' : oneLine(JSON.stringify(input), 160)}.`;

/** Such as "An author". */
export const who = ({ role }: Run): string => `${/^[aeio]/.test(role) ? 'An' : 'A'} ${role}`;

export const placeOf = (edits: readonly Edit[]) => edits.find(({ location }) => location)?.location;

/** Every run with input that a user could mean to send. */
export function ordinaryRuns({ runs, probes: { missing, own, partial = [] } }: Trial): Run[] {
  return [...runs, missing, own, ...partial].flatMap((run) => (run ? [run, run.repeat ?? []].flat() : []));
}
