import * as z from 'zod';

// Parameters of our own tools. Each also takes what models and clients really send for it.

/** Some clients send lists and objects as JSON in a string. */
export function parseEmbedded(value: unknown): unknown {
  try {
    return typeof value === 'string' && /^\s*[[{]/.test(value) ? JSON.parse(value) : value;
  } catch {
    return value;
  }
}

const tidy = (value: unknown) =>
  typeof value === 'string' ? value.trim().toLowerCase() || undefined : value;

export const oneOf = <const T extends readonly [string, ...string[]]>(values: T) =>
  z.preprocess(tidy, z.enum(values).optional());

export const listOf = <T extends z.ZodType>(item: T, most: number) =>
  z.preprocess((value) => {
    const parsed = parseEmbedded(value);
    return typeof parsed === 'string' ? parsed.split(/\s*,\s*/).filter(Boolean) : parsed;
  }, z.array(item).max(most));

export const positive = () => z.coerce.number().int().min(1);

export const text = () =>
  z.preprocess((value) => (typeof value === 'number' ? String(value) : value), z.string());

export const abilityName = () => z.string().min(1).max(400);

/** It is advertised as an object, since untyped parameters arrive as strings. The ability's schema judges it. */
export const abilityInput = () => z.unknown().optional().meta({ type: 'object' });

export const fields = () => listOf(z.string().max(300), 100).optional();
