import { AdapterError } from '../../src/util/errors.js';

/** The error for a write that is refused before anything is sent. `fault` is a sentence without its full stop. */
export const refusal = (code: string, fault: string, hint?: string): AdapterError =>
  new AdapterError(code, `${fault}. Nothing was changed.`, { hint });

export const invalid = (fault: string, hint?: string): AdapterError =>
  refusal('invalid_arguments', fault, hint);

/** An edit is well formed, and cannot be made on this document. */
export const notApplicable = (fault: string, hint?: string): AdapterError =>
  refusal('edit_not_applicable', fault, hint);
