// What passes between the server and a script's thread. Values travel as JSON text, so nothing else can.

const MEGABYTE = 1024 * 1024;

export const SANDBOX_LIMITS = {
  memoryBytes: 64 * MEGABYTE,
  stackBytes: 256 * 1024,
  /** Time spent computing, as opposed to waiting for the site. */
  computeMs: 5000,
  /** Calls of any `abilities` method, and the characters of all their arguments. */
  requests: 2000,
  requestCharacters: 32 * MEGABYTE,
  outputCharacters: 2 * MEGABYTE,
};

export const METHODS = ['run', 'search', 'list', 'describe', 'types'] as const;
export type Method = (typeof METHODS)[number];

export type FromScript =
  | { readonly kind: 'started' }
  | { readonly kind: 'request'; readonly id: number; readonly method: Method; readonly json: string }
  | { readonly kind: 'returned'; readonly json: string }
  /** `json` is an error's code, message and hint. */
  | { readonly kind: 'failed'; readonly json: string };

/** `json` is `{value}` or `{error}`. */
export interface ToScript {
  readonly id: number;
  readonly json: string;
}
