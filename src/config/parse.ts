import type * as z from 'zod';
import { ConfigError, unknownName } from './errors.js';

/** Parses, or throws one message with a line for each fault. `place` names where a path was set. */
export function parseWith<T>(schema: z.ZodType<T>, value: unknown, place: (path: string) => string): T {
  const result = schema.safeParse(value, { reportInput: true });
  if (result.success) return result.data;
  const faults = result.error.issues
    .slice(0, 10)
    .map((issue) => `${place(issue.path.join('.'))}: ${explain(issue)}`);
  throw new ConfigError(faults.join('\n'));
}

function explain(issue: z.core.$ZodIssue): string {
  if (issue.code === 'custom' && issue.params)
    return unknownName('key', issue.params.typed, issue.params.known);
  if (issue.code === 'invalid_value' && issue.values.length > 1) {
    return `${JSON.stringify(String(issue.input).slice(0, 60))} is not one of ${issue.values.join(', ')}`;
  }
  return issue.message.replace(/^Invalid input: /, '');
}
