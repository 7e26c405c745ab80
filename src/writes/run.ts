import type { Ability } from '../catalog/ability.js';
import type { WriteContext } from './context.js';
import type { Planner } from './plan.js';
import type { RecordType } from './record-type.js';

const NO_PLAN = 'This ability does not say what it changes, so it cannot be undone from here.';

/** One call of a plugin's ability or route that does not say what it changes. */
export interface Run {
  readonly ability: Pick<Ability, 'name' | 'label'>;
  readonly input: unknown;
  /** The input without its secrets. People know the step by it. */
  readonly shownInput: unknown;
  /** The id that the input names, if it names one. */
  readonly id: unknown;
  /** Gives the ability's result. */
  send(context: WriteContext): Promise<unknown>;
}

/** Plans such a call as one step, so that it is confirmed, sent and recorded as every other write is. */
export function planRun({ ability, input, shownInput, id, send }: Run): Planner {
  const type: RecordType = {
    name: `run:${ability.name}`,
    label: ability.label,
    access: { run: ability.name },
    undo: { hasHiddenEffects: true },
    read: () => Promise.reject(new Error('A call is not a record that can be read.')),
    write: async (_, context) => ({ answer: await send(context) }),
  };
  const step = {
    action: 'run',
    type,
    id: typeof id === 'number' || typeof id === 'string' ? id : undefined,
    fields: { title: JSON.stringify(shownInput) ?? '', input },
    irreversible: NO_PLAN,
  } as const;
  return async () => ({ steps: [step], result: ([outcome]) => outcome?.answer });
}
