import type { AbilityDefinition } from '../src/catalog/ability.js';
import { effectOf } from '../src/catalog/effect.js';
import type { Origin } from '../src/catalog/origin.js';

/** The settings page's rule of thumb. */
const BYTES_PER_TOKEN = 4;

/** What the companion's settings page shows of an ability that only the adapter has. */
export function rowOf(definition: AbilityDefinition, origin: Origin): object {
  const { name, label, description, category, input_schema } = definition;
  const tokens = Math.ceil(JSON.stringify([name, description, input_schema]).length / BYTES_PER_TOKEN);
  return { name, label, description, group: category, effect: effectOf(definition, origin).effect, tokens };
}
