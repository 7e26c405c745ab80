/** Gives `undefined` for a file that is not there, which in a shared folder is no fault. */
export function unlessMissing(error: unknown): undefined {
  if ((error as NodeJS.ErrnoException).code === 'ENOENT') return undefined;
  throw error;
}

export const PRIVATE_FILE = 0o600;
export const PRIVATE_FOLDER = { recursive: true, mode: 0o700 } as const;
