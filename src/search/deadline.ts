/** The result of the work, or `undefined` if it is not there by the deadline, a `performance.now()` time. */
export function byDeadline<Result>(work: Promise<Result>, deadline: number): Promise<Result | undefined> {
  if (deadline === Number.POSITIVE_INFINITY) return work;
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => resolve(undefined), Math.max(0, deadline - performance.now()));
    work.then(resolve, reject).finally(() => clearTimeout(timer));
  });
}
