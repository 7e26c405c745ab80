import { groupIsOff } from '../../src/util/errors.js';
import type { JsonObject } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { RecordType } from '../../src/writes/record-type.js';
import { BUILDERS } from '../documents/builder-data.js';
import type { SiteModel } from './site-model.js';

/** The post types whose data belongs to another group than Content. The site model leaves out core's other such types. */
const GROUPS: ReadonlyMap<unknown, string> = new Map([
  ['wp_navigation', 'wp-menus'],
  ['wp_template', 'wp-themes'],
  ['wp_template_part', 'wp-themes'],
  ['custom_css', 'wp-themes'],
  ...BUILDERS.map(({ designType }) => [designType, 'wp-themes'] as const),
]);

export const groupOfType = (slug: unknown): string | undefined => GROUPS.get(slug);

/** The site without the post types of groups that are off. Throws if the input names one. */
export function withoutGroupsThatAreOff(
  model: SiteModel,
  input: JsonObject,
  context: AbilityContext,
): SiteModel {
  const postTypes = model.postTypes.filter(({ slug }) => {
    const group = groupOfType(slug);
    if (!group || !context.caller.isGroupOff(group)) return true;
    if (input.post_type === slug) throw groupIsOff(slug, group);
    return false;
  });
  return postTypes.length === model.postTypes.length ? model : { ...model, postTypes };
}

/** Whether policy lets the caller read this kind of record with the ability that is meant for it. */
export function mayRead({ access: { read, group } }: RecordType, context: AbilityContext): boolean {
  return context.caller.mayUse(read ?? '') && !(group && context.caller.isGroupOff(group));
}
