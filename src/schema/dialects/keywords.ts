import type { JsonSchema } from '../model.js';
import { moveToDescription } from '../notes.js';
import { mapChildren, partsOf } from '../tree.js';
import { type Context, everywhere, type Pass } from './pass.js';

function describeInstead(schema: JsonSchema, keyword: string, { report }: Context): JsonSchema {
  report(
    schema,
    'unsupported-keyword',
    `The dialect cannot state this ${keyword}; it moved to the description.`,
    true,
  );
  return moveToDescription(schema, keyword);
}

export const describeRefusedKeywords = everywhere((schema, context) => ({
  schema: Object.entries(context.rules.refuses)
    .filter(([keyword, refuses]) => keyword in schema && refuses(schema[keyword] as never))
    .reduce((part, [keyword]) => describeInstead(part, keyword, context), schema),
}));

/** Past a provider's total of enum members, the longest enums give way first. */
export const limitEnums: Pass = (schema, context) => {
  const { maxEnumMembers } = context.rules;
  if (maxEnumMembers === undefined) return { schema };
  const size = (part: JsonSchema): number => part.enum?.length ?? 0;
  const tooLong = new Set<JsonSchema>();
  let total = 0;
  for (const part of partsOf(schema).sort((a, b) => size(a) - size(b))) {
    total += size(part);
    if (total > maxEnumMembers) tooLong.add(part);
  }
  const shorten = (part: JsonSchema): JsonSchema =>
    mapChildren(tooLong.has(part) ? describeInstead(part, 'enum', context) : part, shorten);
  return { schema: tooLong.size > 0 ? shorten(schema) : schema };
};
