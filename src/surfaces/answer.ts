import { firstFitting, toModelText } from '../results/tokens.js';
import { SchemaError } from '../schema/index.js';
import { AdapterError, asAdapterError } from '../util/errors.js';
import type { JsonObject } from '../util/json.js';
import { clip } from '../util/text.js';
import type { ToolOutput } from './surface.js';

export type Content = { type: 'text'; text: string } | { type: 'image'; data: string; mimeType: string };

/** A tool's result as MCP carries it: one JSON text, and any images beside it. */
export type ToolAnswer = {
  content: Content[];
  structuredContent?: JsonObject;
  isError?: true;
  _meta: Record<string, unknown>;
};

/** For clients that keep track of where text comes from. The instructions tell the model the same. */
const UNTRUSTED = { 'wp-abilities/untrusted': true };
const TEXT_LENGTHS = [4000, 1000, 300, 100, 30];

export function successAnswer({ body, images = [], structured }: ToolOutput): ToolAnswer {
  const pictures = images.map((image) => ({ type: 'image' as const, ...image }));
  const content: Content[] = [{ type: 'text', text: toModelText(body) }, ...pictures];
  return { content, ...(structured && { structuredContent: body }), _meta: UNTRUSTED };
}

export async function failureAnswer(thrown: unknown, maxTokens: number): Promise<ToolAnswer> {
  const error = asToolError(thrown);
  const shorter = TEXT_LENGTHS.map((length) => ({
    error: error.mapText((text) => clip(text, length)).toJSON(),
  }));
  const bare = { error: { code: error.code, message: clip(error.message, 100) } };
  const text = toModelText(await firstFitting([...shorter, bare], maxTokens));
  return { content: [{ type: 'text', text }], isError: true, _meta: UNTRUSTED };
}

export function asToolError(thrown: unknown): AdapterError {
  return thrown instanceof SchemaError
    ? new AdapterError(thrown.code, thrown.message)
    : asAdapterError(thrown);
}
