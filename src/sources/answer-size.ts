import { SiteError } from '../util/errors.js';

const MAX_MEGABYTES = 64;

/** Counts one answer's chunks, and says of each whether the answer still fits the limit. */
export function answerMeter(): (chunk: Uint8Array) => boolean {
  let size = 0;
  return (chunk) => {
    size += chunk.length;
    return size <= MAX_MEGABYTES * 1024 * 1024;
  };
}

/** `opening` is the message up to "larger than". */
export function answerTooLarge(opening: string, sent: boolean): SiteError {
  return new SiteError('response_too_large', `${opening} larger than ${MAX_MEGABYTES} MB.`, {
    fault: sent ? 'unanswered' : 'unreached',
    hint: 'Ask for less.',
  });
}
