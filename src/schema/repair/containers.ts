import { isContainer, isObject, type JsonObject, mapValues, own, pointerTo } from '../json.js';
import { asList } from '../php.js';
import { clip, literal } from '../text.js';
import { declaredTypes } from '../tree.js';
import { signature } from '../views/signature.js';
import { applies, isEnforced } from './constraints.js';
import type { Draft } from './draft.js';

const SKETCH = { maxLength: 300 };

export function repairItems(draft: Draft): void {
  const { items } = draft.raw;
  if (!applies(draft, 'items')) {
    if (!declaredTypes(draft.schema).includes('array')) return;
    draft.schema.items = {};
    draft.report('missing-items', 'items', 'The array has no items; it now says that any value is allowed.');
  } else if (Array.isArray(items) && items.length > 0) {
    const members = items.map((item, index) => signature(draft.child(item, ['items', index], false), SKETCH));
    draft.schema.items = {};
    draft.note(`In order: ${clip(members.join(', '), 1000)}.`);
    draft.report('tuple-items', 'items', 'WordPress ignores a tuple, so it moved to the description.', true);
  } else {
    draft.schema.items = draft.child(items, ['items'], isEnforced(draft, 'items'));
  }
}

export function repairProperties(draft: Draft): void {
  if (!applies(draft, 'properties')) return;
  const { properties } = draft.raw;
  if (!isContainer(properties)) {
    draft.dropInvalid('properties', 'an object');
    return;
  }
  if (Array.isArray(properties))
    draft.report('list-for-object', 'properties', 'properties is now an object.');
  draft.schema.properties = mapValues(properties as JsonObject, (property, name) =>
    draft.child(property, ['properties', name], isEnforced(draft, 'properties')),
  );
}

/** A name's pattern would have to be run to know its schema, so the patterns become words. */
export function repairOtherProperties(draft: Draft): void {
  const { additionalProperties, patternProperties } = draft.raw;
  const enforced = isEnforced(draft, 'additionalProperties');
  const patterns = Object.entries(isContainer(patternProperties) ? patternProperties : {});
  const onlyPattern = patterns.length === 1 && additionalProperties === false;
  for (const [pattern, raw] of patterns) {
    const values = draft.child(raw, ['patternProperties', pattern], enforced);
    if (onlyPattern) draft.schema.additionalProperties = values;
    if (draft.schema.description && draft.schema.description.length > 3000) break;
    draft.note(`Names matching ${clip(literal(pattern), 200)} hold ${signature(values, SKETCH)}.`);
  }
  if (patterns.length > 0) {
    draft.report('pattern-properties', 'patternProperties', 'The patterns moved to the description.', true);
  } else if (applies(draft, 'additionalProperties')) {
    if (additionalProperties === false) draft.constrain('additionalProperties', false, enforced);
    else if (isObject(additionalProperties) && Object.keys(additionalProperties).length > 0)
      draft.schema.additionalProperties = draft.child(
        additionalProperties,
        ['additionalProperties'],
        enforced,
      );
  }
}

export function repairRequired(draft: Draft): void {
  const { raw, site } = draft;
  const enforced = isEnforced(draft, 'required');
  const listed = isContainer(raw.required) && applies(draft, 'required') ? asList(raw.required) : undefined;
  if (listed && isObject(raw.required))
    draft.report('object-for-list', 'required', 'required was an object; it is now a list.');

  const flagged: string[] = [];
  for (const name of Object.keys(draft.schema.properties ?? {})) {
    const property = own(raw.properties as JsonObject, name);
    if (!isObject(property) || typeof property.required !== 'boolean') continue;
    if (property.required) flagged.push(name);
    site.report({
      pointer: pointerTo(site.pointer, 'properties', name, 'required'),
      rule: 'boolean-required',
      message: "Draft-03's required flag was removed in favour of the parent's list.",
      lossy: false,
    });
  }

  // WordPress reads the flags only where there is no list.
  const names = new Set(listed?.filter((name) => !isContainer(name)).map(String) ?? flagged);
  const ignored = flagged.filter((name) => !names.has(name));
  if (names.size > 0) draft.constrain('required', [...names], enforced);
  if (ignored.length > 0) draft.constrain('required', ignored, false);
}
