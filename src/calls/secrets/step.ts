import { AdapterError } from '../../util/errors.js';
import { asObject, isObject } from '../../util/json.js';
import { maskedValue } from '../../util/secrets/restore.js';
import { hasMask, maskText } from '../../util/secrets/text.js';
import type { Call, PipelineStep } from '../call.js';
import { maskResult } from './mask.js';

/** The inputs in which a built-in ability puts the stored secret in the place of each mask, or refuses it. */
const RESTORED_INPUTS: ReadonlyMap<string, readonly string[]> = new Map([
  ['wp/update-content', ['content', 'markdown', 'edits']],
  ['wp/edit-blocks', ['operations']],
]);

/** Keeps secrets in results from the caller, and the mask from being stored in a secret's place. */
export const maskSecrets: PipelineStep = async (call, next) => {
  const { ability } = call;
  const restored = RESTORED_INPUTS.get(ability.name) ?? [];
  const isRestored = (field: string) =>
    restored.includes(field) && call.items.every(({ prepared }) => 'plan' in prepared);
  const unrestored = call.items.map(({ input: given }) =>
    isObject(given) ? Object.entries(given).filter(([field]) => !isRestored(field)) : given,
  );
  if (hasMask(unrestored)) throw maskedValue();
  if (ability.revealsSecrets) return next(call);
  const result = await next(call).catch((error) => {
    if (!(error instanceof AdapterError)) throw error;
    throw error
      .withHint(error.hint, asObject(maskResult(error.details, ability, undefined).value))
      .mapText(maskText);
  });
  const { value, masked } = maskAll(result.value, call);
  const note = `Secrets are masked. Whoever runs this server can show them with "reveal": true under abilities in its config.`;
  return {
    ...result,
    value,
    effects: result.effects && maskText(result.effects),
    warnings: [...result.warnings.map(maskText), ...(masked ? [note] : [])],
  };
};

/** Each result of several reads is masked by its own input, which may name the secret that it is the value of. */
function maskAll(value: unknown, { ability, input, items, request }: Call): ReturnType<typeof maskResult> {
  const isReads =
    request.inputs && ability.effect === 'read' && !items.some(({ prepared }) => 'plan' in prepared);
  if (!isReads) return maskResult(value, ability, input);
  const results = (asObject(value).items as unknown[]).map((each, at) =>
    maskResult(each, ability, items[at]?.input),
  );
  return {
    value: { items: results.map((each) => each.value) },
    masked: results.some(({ masked }) => masked),
  };
}
