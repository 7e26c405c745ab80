import type * as z from 'zod';
import { DEFAULTS, type OptionKey, optionShape } from './schema.js';

/** A setting as the command line, the environment and the reference see it. */
export interface OptionSpec {
  readonly key: OptionKey;
  readonly flag: string;
  readonly variable: string;
  readonly kind: 'toggle' | 'list' | 'paths' | 'path' | 'number' | 'choice' | 'text';
  readonly choices: readonly string[];
  readonly description: string;
  readonly fallback: unknown;
}

const PATHS: Partial<Record<OptionKey, 'path' | 'paths'>> = {
  browser: 'path',
  catalog: 'paths',
  files: 'paths',
  lock: 'path',
  packs: 'paths',
  selectionLog: 'path',
  stateDir: 'path',
};
const KINDS = { boolean: 'toggle', array: 'list', number: 'number', enum: 'choice', string: 'text' } as const;

export const OPTIONS: readonly OptionSpec[] = Object.entries(optionShape).map(([name, schema]) => {
  const key = name as OptionKey;
  const words = key.replace(/[A-Z]/g, '-$&').toLowerCase();
  const fallback = (DEFAULTS as Record<string, unknown>)[key];
  const inner: z.ZodType = schema.out;
  return {
    key,
    flag: fallback === true ? `--no-${words}` : `--${words}`,
    variable: `WP_ABILITIES_${words.replaceAll('-', '_').toUpperCase()}`,
    kind: PATHS[key] ?? KINDS[inner.type as keyof typeof KINDS],
    choices: 'options' in inner ? (inner.options as string[]) : [],
    description: schema.description ?? '',
    fallback,
  };
});
