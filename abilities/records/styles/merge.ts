import { asObject, type JsonObject } from '../../../src/util/json.js';
import { flatten } from './paths.js';

const ORIGIN = /\.(default|theme|custom)$/;

/** The fields to change so that `changes` are merged into `stored`. `defaults` are the theme's own settings. */
export function mergeStyles(stored: JsonObject, changes: JsonObject, defaults: JsonObject): JsonObject {
  const inherited = { ...flatten({ settings: defaults }), ...stored };
  const fields: JsonObject = {};
  for (const [path, value] of Object.entries(flatten(changes))) {
    // A value takes the place of a whole branch, and a branch that of a value.
    for (const other of Object.keys(stored))
      if (other.startsWith(`${path}.`) || path.startsWith(`${other}.`))
        fields[other] ??= isPresets(value) ? undefined : null;
    Object.assign(fields, isPresets(value) ? mergePresets(path, value, inherited) : { [path]: value });
  }
  return fields;
}

function isPresets(value: unknown): value is JsonObject[] {
  return Array.isArray(value) && value.length > 0 && value.every((item) => 'slug' in asObject(item));
}

/**
 * A stored list of presets hides the theme's whole list, so it must repeat it. A list that is given as in theme.json,
 * with no origin, changes the theme's presets where it has their slugs, and adds the others.
 */
function mergePresets(path: string, given: readonly JsonObject[], inherited: JsonObject): JsonObject {
  const listAt = (at: string): JsonObject[] => Object.values(inherited[at] ?? []).map(asObject);
  const lists: Record<string, JsonObject[]> = {};
  for (const preset of given) {
    const isThemes = listAt(`${path}.theme`).some(({ slug }) => slug === preset.slug);
    const at = ORIGIN.test(path) ? path : `${path}.${isThemes ? 'theme' : 'custom'}`;
    const list = lists[at] ?? listAt(at);
    const index = list.findIndex(({ slug }) => slug === preset.slug);
    const removes = Object.values(preset).includes(null);
    const merged = removes ? [] : [{ name: preset.slug, ...list[index], ...preset }];
    lists[at] = index < 0 ? [...list, ...merged] : list.toSpliced(index, 1, ...merged);
  }
  return lists;
}
