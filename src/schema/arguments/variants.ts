import { hasType, isObject, own } from '../json.js';
import type { JsonSchema } from '../model.js';
import { typesOf } from '../tree.js';

/** Whether a text property of the value is one that the variant's enum for it rules out. */
export function contradictedProperty(variant: JsonSchema, value: unknown): string | undefined {
  if (!isObject(value)) return undefined;
  return Object.keys(value).find((name) => {
    const property = own(variant.properties, name);
    const isPlainChoice = property?.type === 'string' && !property.format && !property.anyOf;
    return isPlainChoice && property.enum && !property.enum.includes(value[name]);
  });
}

function likeness(variant: JsonSchema, value: unknown): number {
  if (!hasType(value, typesOf(variant))) return Number.MIN_SAFE_INTEGER;
  return isObject(value) ? Object.keys(value).filter((name) => own(variant.properties, name)).length : 0;
}

/** The variants that a value may be meant for, likeliest first. Ruling others out spares compiling them. */
export function possibleVariants(variants: readonly JsonSchema[], value: unknown): JsonSchema[] {
  const possible = variants.filter((variant) => contradictedProperty(variant, value) === undefined);
  return (possible.length > 0 ? possible : variants)
    .map((variant) => ({ variant, score: likeness(variant, value) }))
    .sort((a, b) => b.score - a.score)
    .map(({ variant }) => variant);
}
