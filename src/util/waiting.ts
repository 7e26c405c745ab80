/** Waits for the work, or gives `undefined` when the time is up. The work goes on. */
export async function within<T>(ms: number, work: Promise<T> | undefined): Promise<T | undefined> {
  if (ms === Number.POSITIVE_INFINITY) return work;
  let timer: NodeJS.Timeout | undefined;
  const timeUp = new Promise<undefined>((resolve) => {
    timer = setTimeout(() => resolve(undefined), ms);
  });
  try {
    return await Promise.race([work, timeUp]);
  } finally {
    clearTimeout(timer);
  }
}

/** Stops waiting when the caller gives up. The work goes on, since other callers may share it. */
export function unlessAborted<Result>(
  work: Promise<Result>,
  signal: AbortSignal | undefined,
): Promise<Result> {
  if (!signal) return work;
  return new Promise((resolve, reject) => {
    const abort = () => reject(signal.reason);
    signal.addEventListener('abort', abort);
    // Left on, the listener would keep the result for as long as anything keeps the signal.
    work.then(resolve, reject).finally(() => signal.removeEventListener('abort', abort));
  });
}
