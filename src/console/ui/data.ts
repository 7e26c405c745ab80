import { createContext } from 'preact';
import { useContext, useEffect, useState } from 'preact/hooks';
import type { Viewpoint } from '../workbench.js';
import { type Failure, type Input, type Output, type ReadName, read } from './api.js';

export interface ConsoleState {
  readonly status: Output<'status'>;
  readonly viewpoint: Viewpoint;
  readonly dialect: Output<'status'>['dialect'];
  /** Changes whenever what has been read may be out of date. */
  readonly version: string;
  refresh(): void;
}

export const ConsoleContext = createContext<ConsoleState | undefined>(undefined);

export const useConsole = () => useContext(ConsoleContext) as ConsoleState;

export interface Reading<T> {
  readonly data?: T | undefined;
  readonly failure?: Failure | undefined;
}

interface ReadOptions {
  readonly version?: string | number;
  /** Reads again this often, while the page is in sight. */
  readonly everyMs?: number;
  /** Waits for typing to pause. */
  readonly delayMs?: number;
  /** Shows the answer to an earlier input until the next is there, so that a list does not flicker while one types. */
  readonly keepsLast?: boolean;
}

/** An answer stays while the same input is read again. A new input has no data until its own answer is there. */
export function useRead<Name extends ReadName>(
  name: Name,
  input: Input<Name>,
  { version, everyMs, delayMs = 0, keepsLast }: ReadOptions = {},
): Reading<Output<Name>> {
  const [reading, setReading] = useState<Reading<Output<Name>> & { key?: string }>({});
  const key = keepsLast ? name : `${name} ${JSON.stringify(input)}`;
  const shared = useContext(ConsoleContext)?.version;
  useEffect(() => {
    const left = new AbortController();
    let timer = setTimeout(ask, delayMs);
    let last: string | undefined;
    async function ask() {
      if (last === undefined || !document.hidden) {
        const next = await read(name, input, left.signal).then(
          (data) => ({ data }),
          (failure: Failure) => ({ failure }),
        );
        if (left.signal.aborted) return;
        const text = everyMs ? JSON.stringify(next) : '';
        if (text !== last)
          setReading((earlier) => ({ key, data: earlier.key === key ? earlier.data : undefined, ...next }));
        last = text;
      }
      if (everyMs) timer = setTimeout(ask, everyMs);
    }
    return () => {
      left.abort();
      clearTimeout(timer);
    };
  }, [name, JSON.stringify(input), version, shared]);
  return reading.key === key ? reading : {};
}

export interface Action {
  readonly busy: boolean;
  readonly failure: Failure | undefined;
  /** Tells whether the work succeeded. Either way, the page then reads again. */
  attempt(work: () => Promise<unknown>): Promise<boolean>;
}

export function useAction(): Action {
  const { refresh } = useConsole();
  const [state, setState] = useState<{ busy: boolean; failure?: Failure }>({ busy: false });
  const attempt = async (work: () => Promise<unknown>) => {
    setState({ busy: true });
    const failure = await work().then(
      () => undefined,
      (thrown: Failure) => thrown,
    );
    setState({ busy: false, failure });
    refresh();
    return !failure;
  };
  return { busy: state.busy, failure: state.failure, attempt };
}
