import { rename } from 'node:fs/promises';
import { retryifyAsync, retryifySync } from 'stubborn-utils';
import writeFileAtomic from 'write-file-atomic';

/** On Windows a rename fails while a reader or a virus scanner has the file open, which is usually for a moment. */
const WHILE_BUSY = {
  isRetriable(error: unknown): boolean {
    const { syscall, code = '' } = error as NodeJS.ErrnoException;
    return syscall === 'rename' && /^(EPERM|EACCES|EBUSY)$/.test(code);
  },
};
const PATIENCE = { timeout: 3000 };
/** A write this small, with no flush, blocks for less time than its nine trips through the thread pool would take. */
const QUICK_WRITE_LENGTH = 16_384;

type Write<Result> = (path: string, data: string | Buffer, options?: writeFileAtomic.Options) => Result;

export const renameFile = (from: string, to: string): Promise<void> =>
  retryifyAsync(rename, WHILE_BUSY)(PATIENCE)(from, to);

/** Writes a file so that a reader sees either the old content or the new, and never a part. */
export const replaceFile: Write<Promise<void>> = (path, data, options) => {
  const isQuick = options?.fsync === false && data.length <= QUICK_WRITE_LENGTH;
  const write = isQuick ? writeFileAtomic.sync : writeFileAtomic;
  return retryifyAsync(async () => write(path, data, options), WHILE_BUSY)(PATIENCE)();
};

export const replaceFileSync: Write<void> = (path, data, options) =>
  retryifySync(() => writeFileAtomic.sync(path, data, options), WHILE_BUSY)(PATIENCE)();
