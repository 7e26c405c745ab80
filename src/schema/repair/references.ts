import { isContainer, isObject, type JsonObject, own, pointerKeys } from '../json.js';
import { describeExcess, SCHEMA_LIMIT } from '../limits.js';
import { type JsonSchema, SchemaError, UNCHECKED } from '../model.js';
import { asList } from '../php.js';
import { clip, literal } from '../text.js';
import { declaredTypes } from '../tree.js';
import type { Draft } from './draft.js';

function decodeFragment(reference: string): string | undefined {
  try {
    return /^#(?:\/|$)/.test(reference) ? decodeURIComponent(reference.slice(1)) : undefined;
  } catch {
    return undefined;
  }
}

/** Takes the shape and the words of a schema that WordPress ignores, without narrowing the draft's own. */
function adopt(draft: Draft, other: JsonSchema): void {
  const { schema } = draft;
  if (!schema.type && !schema.anyOf && !schema.enum) {
    if (other.type) Object.assign(schema, { type: other.type, [UNCHECKED]: true });
    if (other.anyOf) schema.anyOf = other.anyOf;
  } else {
    const choices = other.anyOf?.flatMap((variant) => variant.description ?? []) ?? [];
    if (choices.length > 0) draft.note(`Either: ${clip(choices.join(' Or: '), 1000)}`);
  }
  const target = draft.schema;
  const types = declaredTypes(target);
  const allows = (type: 'array' | 'object'): boolean => types.length === 0 || types.includes(type);
  if (other.properties && allows('object')) target.properties = { ...other.properties, ...target.properties };
  if (other.additionalProperties && allows('object'))
    target.additionalProperties ??= other.additionalProperties;
  if (other.items && allows('array') && Object.keys(target.items ?? {}).length === 0)
    target.items = other.items;
  for (const keyword of ['title', 'format', 'default'])
    if (keyword in other && !(keyword in target)) target[keyword] = other[keyword];
  draft.note(other.description);
}

/** Only references within the schema are followed: nothing is ever fetched. */
export function inlineReference(draft: Draft): void {
  const { raw, site } = draft;
  if (typeof raw.$ref !== 'string') return;
  const pointer = decodeFragment(raw.$ref);
  const target = pointerKeys(pointer ?? '').reduce(
    (part, key) => (isContainer(part) ? own(part as JsonObject, key) : undefined),
    site.root,
  );
  const name = clip(literal(raw.$ref), 100);
  if (pointer === undefined || !isObject(target)) {
    draft.report(
      'dangling-ref',
      '$ref',
      `${name} points at nothing in this schema, so it was removed.`,
      true,
    );
    return;
  }
  if (site.expanding.includes(target)) {
    adopt(draft, draft.child({ type: target.type }, ['$ref'], false));
    draft.note('Recursive: it has the shape of a part that contains it.');
    draft.report('recursive-ref', '$ref', `${name} is recursive, so only its type is kept.`, true);
    return;
  }
  const excess = site.allowance.spend(target);
  if (excess) {
    const message = `With its references expanded, the schema ${describeExcess(SCHEMA_LIMIT, excess)}.`;
    throw new SchemaError('schema_references_too_large', message);
  }
  const expanding = [...site.expanding, target];
  adopt(
    draft,
    draft.repairPart(target, { ...site, pointer, expanding, depth: site.depth + 1, enforced: false }),
  );
  draft.report('inlined-ref', '$ref', `${name} was replaced by its target.`);
}

export function mergeAllOf(draft: Draft): void {
  if (draft.raw.allOf === undefined) return;
  for (const [index, part] of (asList(draft.raw.allOf) ?? []).entries())
    adopt(draft, draft.child(part, ['allOf', index], false));
  draft.report('all-of', 'allOf', 'WordPress ignores allOf; its shape was merged into the parent.', true);
}
