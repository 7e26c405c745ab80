import { type Ability, exceeds } from '../catalog/ability.js';
import { AdapterError } from '../util/errors.js';
import type { CallRequest } from './call.js';

/** A client's "always allow" for one tool must never cover a higher effect. */
export function requireFittingTool({ name, effect }: Ability, { ceiling }: CallRequest): void {
  if (!ceiling || !exceeds(effect, ceiling.effect)) return;
  throw new AdapterError('wrong_tool', `The effect of ${name} is ${effect}, which this tool does not run.`, {
    hint: ceiling.hint(effect),
  });
}
