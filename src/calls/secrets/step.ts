import { AdapterError } from '../../util/errors.js';
import { asObject } from '../../util/json.js';
import type { Step } from '../call.js';
import { maskResult } from './mask.js';
import { MASK, maskText } from './text.js';

/** Keeps secrets in results from the caller, and the mask from being stored in a secret's place. */
export const maskSecrets: Step = async (call, next) => {
  const { ability, input } = call;
  if (JSON.stringify(input ?? null).includes(MASK)) {
    throw new AdapterError(
      'masked_value',
      `The input holds ${MASK}, which is not the real value. Nothing was sent.`,
      {
        hint: 'Leave that field out, or change only the text around it. If it must be sent, a person must make this change.',
      },
    );
  }
  if (ability.revealsSecrets) return next(call);
  const result = await next(call).catch((error) => {
    if (!(error instanceof AdapterError)) throw error;
    throw error
      .withHint(error.hint, asObject(maskResult(error.details, ability, undefined).value))
      .mapText(maskText);
  });
  const { value, masked } = maskResult(result.value, ability, input);
  const note = `Secrets are masked. Whoever runs this server can show them with "reveal": true under abilities in its config.`;
  return { ...result, value, warnings: [...result.warnings.map(maskText), ...(masked ? [note] : [])] };
};
