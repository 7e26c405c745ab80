import { AdapterError } from '../../../src/util/errors.js';

/** The operation is well formed, and cannot be made on these blocks. */
export const refusal = (message: string, hint?: string): AdapterError =>
  new AdapterError('edit_not_applicable', message, { hint });
