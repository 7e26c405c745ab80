import { useEffect, useReducer } from 'preact/hooks';
import { act, type Failure, type Input, type Output } from '../../api.js';
import { useConsole } from '../../data.js';

/** The same input again within this time is the second half of a double click. */
const DOUBLE_CLICK_MS = 800;

/** The request is kept with its outcome, so that a confirmation is for the input that was shown. */
type RunState = Partial<Output<'run'>> & {
  readonly request?: Input<'run'>;
  readonly startedAt?: number;
  readonly busy?: boolean;
  readonly failure?: Failure;
};

/** By site and ability, while the page is open. A run goes on, and its result stays, when its tab is left. */
const states = new Map<string, RunState>();
const listeners = new Set<(action: undefined) => void>();

export function useRun(name: string) {
  const { viewpoint, refresh } = useConsole();
  const [, redraw] = useReducer<number, undefined>((count) => count + 1, 0);
  useEffect(() => {
    listeners.add(redraw);
    redraw(undefined);
    return () => void listeners.delete(redraw);
  }, []);

  const key = `${viewpoint.site ?? ''} ${name}`;
  const current = (): RunState => states.get(key) ?? {};
  const set = (state: RunState) => {
    states.set(key, state);
    for (const listener of listeners) listener(undefined);
  };
  const start = async (request: Input<'run'>, work: () => Promise<Partial<Output<'run'>>>) => {
    if (current().busy) return;
    const started = { request, startedAt: performance.now() };
    set({ ...started, busy: true });
    set({ ...started, ...(await work().catch((failure: Failure) => ({ failure }))) });
    refresh();
  };
  const send = (request: Input<'run'>) => start(request, () => act('run', request));

  return {
    ...current(),
    run(input: string) {
      const { request, page, startedAt = 0 } = current();
      const isRepeat = page && request?.input === input && performance.now() - startedAt < DOUBLE_CLICK_MS;
      if (!isRepeat) void send({ ...viewpoint, name, input });
    },
    /** The profile is the current one, and not the one under which the question was asked. */
    answer(accepted: boolean) {
      const { request, question } = current();
      if (request && question)
        void send({ ...request, profile: viewpoint.profile, answer: { ticket: question.ticket, accepted } });
    },
    withdrawQuestion: () => set({}),
    readOn(cursor: string) {
      const { request } = current();
      if (request)
        void start(request, async () => ({
          page: await act('readOn', { profile: request.profile, cursor }),
        }));
    },
  };
}
