import { distinct, hasType, isContainer, isEmptyContainer } from '../json.js';
import { noteFor } from '../notes.js';
import { asList } from '../php.js';
import { clip, stripHidden } from '../text.js';
import { typesOf } from '../tree.js';
import type { Draft } from './draft.js';

const MAX_LENGTH = { title: 120, description: 1500 };
const MAX_EXAMPLES = 3;

export function repairText(draft: Draft): void {
  for (const [keyword, maxLength] of Object.entries(MAX_LENGTH)) {
    const text = draft.raw[keyword];
    if (text === undefined) continue;
    if (typeof text !== 'string') {
      draft.dropInvalid(keyword, 'text');
      continue;
    }
    const lines = text.replace(/\r\n?/g, '\n');
    const visible = stripHidden(lines);
    if (visible !== lines) draft.report('hidden-characters', keyword, 'Hidden characters were removed.');
    if (visible.length > maxLength)
      draft.report('long-text', keyword, `The ${keyword} was cut to ${maxLength} characters.`, true);
    if (visible.trim()) draft.schema[keyword] = clip(visible.trim(), maxLength);
  }
}

export function repairEnum(draft: Draft): void {
  const { raw, site, enforcedTypes } = draft;
  if (raw.enum === undefined) return;
  const listed = asList(raw.enum);
  if (!listed?.length) {
    draft.dropInvalid('enum', 'a list of values');
    return;
  }
  if (!Array.isArray(raw.enum))
    draft.report('object-for-list', 'enum', 'enum was an object; it is now a list.');
  const types = draft.schema.type || draft.schema.anyOf ? typesOf(draft.schema) : [];
  const members = distinct(listed);
  // PHP cannot tell [] from {}, so WordPress compares containers more loosely than JSON Schema does.
  const exact = !members.some(isContainer) && types.every((type) => enforcedTypes.includes(type));
  const possible = members.filter((member) => types.length === 0 || hasType(member, types));
  if (!site.enforced || !exact || possible.length === 0) {
    draft.constrain('enum', members, false);
    return;
  }
  draft.schema.enum = possible;
  if (possible.length < listed.length)
    draft.report('enum-member', 'enum', 'Members that repeat or are not of the declared type were removed.');
}

export function repairDefault(draft: Draft): void {
  if (!Object.hasOwn(draft.raw, 'default')) return;
  const types = typesOf(draft.schema);
  let value = draft.raw.default;
  if (isEmptyContainer(value) && !hasType(value, types) && types.includes('object')) {
    value = {};
    draft.report('list-for-object', 'default', 'The default [] is now {}.');
  }
  if ((types.length === 0 || hasType(value, types)) && (draft.schema.enum?.includes(value) ?? true)) {
    draft.schema.default = value;
    return;
  }
  if (value !== null && !isEmptyContainer(value)) draft.note(noteFor('default', value));
  draft.report('invalid-default', 'default', 'The default breaks its own schema, so it was removed.', true);
}

export function repairExamples(draft: Draft): void {
  const { examples } = draft.raw;
  if (Array.isArray(examples) && examples.length > 0) draft.schema.examples = examples.slice(0, MAX_EXAMPLES);
}
