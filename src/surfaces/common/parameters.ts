import * as z from 'zod';
import type { CallRequest } from '../../calls/call.js';
import { AdapterError } from '../../util/errors.js';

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

const flag = () =>
  z.preprocess(
    (value) => (typeof value === 'string' ? (z.stringbool().safeParse(value.trim()).data ?? value) : value),
    z.boolean(),
  );

/** The pipeline judges them. */
export const manyInputs = (description?: string) =>
  z
    .unknown()
    .optional()
    .meta({ type: 'array', items: { type: 'object' }, description });

/** What every tool that writes takes beside an ability's input. */
export const writeOptions = () => ({
  inputs: manyInputs('Many items at once, in place of input'),
  dry_run: flag().optional().describe('Only say what would change'),
});

/** Those parameters as part of a request. */
export function writeRequest({
  inputs,
  dry_run,
}: {
  inputs?: unknown;
  dry_run?: boolean | undefined;
}): Pick<CallRequest, 'inputs' | 'dryRun'> {
  const list = parseEmbedded(inputs);
  return { inputs: Array.isArray(list) ? list.map(parseEmbedded) : list, dryRun: dry_run };
}

/** The same, from arguments that no tool's schema has checked. */
export function readWriteOptions(args: object): Pick<CallRequest, 'inputs' | 'dryRun'> {
  const { data } = z.object(writeOptions()).safeParse(args);
  if (!data) throw new AdapterError('invalid_arguments', 'dry_run must be true or false.');
  return writeRequest(data);
}
