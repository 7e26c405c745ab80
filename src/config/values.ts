import * as z from 'zod';

/** Splits at commas, except those inside a /regex/. */
export function splitList(text: string): string[] {
  const items = text.match(/\s*\/(?:\\.|[^\\/]|\/(?!i?\s*(?:,|$)))+\/i?\s*(?=,|$)|[^,\n]+/g) ?? [];
  return items.map((item) => item.trim()).filter(Boolean);
}

const tidy = (value: unknown) => (typeof value === 'string' ? value.trim() : value);
const lowerCase = (value: unknown) => (typeof value === 'string' ? value.trim().toLowerCase() : value);

// Each kind of value also takes the text that a flag or a variable gives for it.

export const text = () => z.preprocess(tidy, z.string().min(1));

/** An address of some shape. Its error does not quote it, since it may hold a password. */
export const matching = (shape: RegExp, expected: string) =>
  z.preprocess(
    tidy,
    z.string().refine((value) => shape.test(value) && URL.canParse(value), `expected ${expected}`),
  );

const split = (value: unknown) => (typeof value === 'string' ? splitList(value) : value);

export const listOf = <Item extends z.ZodType>(item: Item, least = 0) =>
  z.preprocess(split, least > 0 ? z.array(item).min(least) : z.array(item));

export const list = () => listOf(text());

export const choice = <const T extends readonly [string, ...string[]]>(values: T) =>
  z.preprocess(lowerCase, z.enum(values));

export const toggle = () =>
  z.preprocess((value) => z.stringbool().safeParse(lowerCase(String(value))).data ?? value, z.boolean());

const numeric = (value: unknown) =>
  typeof value === 'string' && /^\s*\d+(\.\d+)?\s*$/.test(value) ? +value : value;

export const count = (min: number, max: number) => z.preprocess(numeric, z.int().min(min).max(max));

export const seconds = () =>
  z.preprocess(
    numeric,
    z
      .number()
      .min(0.05)
      .max(31 * 86_400),
  );

/** `PATH=VALUE` conditions, as a list or as an object. */
export const conditions = () =>
  z.preprocess(
    (value) => {
      if (typeof value === 'string') return splitList(value);
      if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
      return Object.entries(value).map(([path, expected]) => `${path}=${expected}`);
    },
    z.array(z.string().regex(/^[^=]+=/, 'expected PATH=VALUE, such as annotations.readonly=true')),
  );

/** Given in place, or as the name of the environment variable that holds it. */
export const secret = () => z.union([z.string(), z.strictObject({ env: z.string() })]);

/** A strict object whose keys may be typed in any case, with dashes or underscores. */
export function section<Shape extends z.ZodRawShape>(shape: Shape) {
  const squash = (key: string) => key.toLowerCase().replace(/[-_\s]/g, '');
  const keys = new Map(Object.keys(shape).map((key) => [squash(key), key]));
  return z.preprocess((value, context) => {
    if (typeof value !== 'object' || value === null || Array.isArray(value)) return value;
    const entries = new Map<string, unknown>();
    for (const [typed, child] of Object.entries(value)) {
      const key = keys.get(squash(typed));
      if (!key) context.addIssue({ code: 'custom', params: { typed, known: Object.keys(shape) } });
      else if (entries.has(key)) context.addIssue({ code: 'custom', message: `"${key}" is set twice` });
      else entries.set(key, child);
    }
    return Object.fromEntries(entries);
  }, z.strictObject(shape).partial());
}
