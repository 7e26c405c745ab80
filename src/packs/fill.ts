import { isObject, type JsonObject } from '../util/json.js';

/** Puts values in the place of `{name}` in a pack's request. A value is never read as a template again. */
export function fill<Template>(template: Template, values: JsonObject): Template {
  if (Array.isArray(template)) return template.map((item) => fill(item, values)) as Template;
  if (isObject(template))
    return Object.fromEntries(
      Object.entries(template).map(([key, value]) => [key, fill(value, values)]),
    ) as Template;
  const name = /^\{(\w+)\}$/.exec(String(template))?.[1];
  return name ? (values[name] as Template) : template;
}
