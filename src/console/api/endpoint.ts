import * as z from 'zod';
import { parseWith } from '../../config/parse.js';
import type { Workbench } from '../workbench.js';

/** The page takes its types from these, so the two ends cannot drift apart. */
export type Endpoint<Input = never, Output = unknown> = (
  workbench: Workbench,
  input: Input,
  signal: AbortSignal,
) => Promise<Output>;

export const CLIENT = 'wp-abilities console';

export const viewpoint = { site: z.string().optional(), profile: z.string().optional() };

export function endpoint<Shape extends z.ZodRawShape, Output>(
  shape: Shape,
  handle: Endpoint<z.output<z.ZodObject<Shape>>, Output>,
): Endpoint<z.input<z.ZodObject<Shape>>, Output> {
  const schema = z.object(shape);
  return async (workbench, input, signal) =>
    handle(
      workbench,
      parseWith(schema, input, (path) => path || 'The request'),
      signal,
    );
}
