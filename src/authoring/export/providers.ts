import type { Dialect, JsonSchema } from '../../schema/index.js';
import { parseJson } from '../../schema/json.js';
import { partsOf } from '../../schema/tree.js';
import type { ToolAnswer } from '../../surfaces/answer.js';
import type { ToolDefinition } from '../../surfaces/surface.js';
import { AdapterError } from '../../util/errors.js';
import { asObject, type JsonObject } from '../../util/json.js';
import { inNamespaces } from './namespaces.js';

/** A tool, with what a request says about it beyond MCP's definition. */
export interface Entry {
  readonly definition: ToolDefinition;
  /** Valid for its schema, and written for the dialect. */
  readonly examples: readonly unknown[];
  readonly group: string;
  readonly deferred: boolean;
}

/** One provider's spelling of tools, calls and results. */
export interface Provider {
  tool(entry: Entry): JsonObject;
  /** The request's `tools`, where that is more than the list of them. */
  list?(tools: JsonObject[]): JsonObject[];
  /** The same with deferred tools and the provider's search for them, if it has one. */
  deferredList?(entries: readonly Entry[]): JsonObject[];
  read(call: JsonObject): { name: unknown; args: unknown };
  reply(call: JsonObject, answer: ToolAnswer): JsonObject;
}

const textOf = ({ content }: ToolAnswer): string =>
  content.flatMap((block) => (block.type === 'text' ? block.text : [])).join('\n');

const imagesOf = ({ content }: ToolAnswer) => content.filter((block) => block.type === 'image');

function describedWith({ definition: { description }, examples }: Entry): string {
  return [description, ...examples.slice(0, 2).map((it) => `Example: ${JSON.stringify(it)}`)].join('\n');
}

/** OpenAI sends arguments as text, which a limit on output can cut short. That must not run as "no arguments". */
function parseArguments(text: unknown): unknown {
  const args = typeof text === 'string' ? parseJson(text.trim() || '{}') : (text ?? {});
  if (args === undefined) throw new AdapterError('invalid_arguments', 'The arguments are not valid JSON.');
  return args;
}

const hasPattern = (schema: JsonSchema): boolean => partsOf(schema).some((part) => part.pattern);

function anthropic(strict: boolean): Provider {
  const tool = (entry: Entry): JsonObject => {
    const { name, description, inputSchema } = entry.definition;
    // An example that breaks a pattern fails the whole request, and we never run a site's patterns.
    const vouched = entry.examples.length > 0 && !hasPattern(inputSchema);
    return {
      name,
      description: vouched ? description : describedWith(entry),
      input_schema: inputSchema,
      ...(vouched && { input_examples: entry.examples }),
      ...(strict && { strict }),
      ...(entry.deferred && { defer_loading: true }),
    };
  };
  return {
    tool,
    deferredList: (entries) => [
      { type: 'tool_search_tool_bm25_20251119', name: 'tool_search_tool_bm25' },
      ...entries.map(tool),
    ],
    read: ({ name, input }) => ({ name, args: input }),
    reply: ({ id }, answer) => ({
      type: 'tool_result',
      tool_use_id: id,
      content: [
        { type: 'text', text: textOf(answer) },
        ...imagesOf(answer).map(({ mimeType, data }) => ({
          type: 'image',
          source: { type: 'base64', media_type: mimeType, data },
        })),
      ],
      ...(answer.isError && { is_error: true }),
    }),
  };
}

/** `strict` is always given: without it, Responses makes optional parameters required. */
const openaiFunction = (entry: Entry, strict: boolean): JsonObject => ({
  name: entry.definition.name,
  description: describedWith(entry),
  parameters: entry.definition.inputSchema,
  strict,
});

function openaiResponses(strict: boolean): Provider {
  const tool = (entry: Entry): JsonObject => ({
    type: 'function',
    ...openaiFunction(entry, strict),
    ...(entry.deferred && { defer_loading: true }),
  });
  return {
    tool,
    deferredList: (entries) => [
      { type: 'tool_search' },
      ...entries.filter(({ deferred }) => !deferred).map(tool),
      ...inNamespaces(entries.filter(({ deferred }) => deferred)).map(({ members, ...namespace }) => ({
        type: 'namespace',
        ...namespace,
        tools: members.map(tool),
      })),
    ],
    read: (call) => ({ name: call.name, args: parseArguments(call.arguments) }),
    reply({ call_id }, answer) {
      const text = textOf(answer);
      const images = imagesOf(answer).map(({ mimeType, data }) => ({
        type: 'input_image',
        image_url: `data:${mimeType};base64,${data}`,
      }));
      const output = images.length > 0 ? [{ type: 'input_text', text }, ...images] : text;
      return { type: 'function_call_output', call_id, output };
    },
  };
}

function openaiChat(strict: boolean): Provider {
  return {
    tool: (entry) => ({ type: 'function', function: openaiFunction(entry, strict) }),
    read(call) {
      const { name, arguments: text } = asObject(call.function);
      return { name, args: parseArguments(text) };
    },
    reply: ({ id }, answer) => ({ role: 'tool', tool_call_id: id, content: textOf(answer) }),
  };
}

const functionCallOf = (part: JsonObject): JsonObject => asObject(part.functionCall ?? part);

const GEMINI: Provider = {
  tool: (entry) => ({
    name: entry.definition.name,
    description: describedWith(entry),
    parametersJsonSchema: entry.definition.inputSchema,
  }),
  list: (functionDeclarations) => (functionDeclarations.length > 0 ? [{ functionDeclarations }] : []),
  read(part) {
    const { name, args } = functionCallOf(part);
    return { name, args };
  },
  reply(part, answer) {
    const { id, name } = functionCallOf(part);
    const body = JSON.parse(textOf(answer));
    const parts = imagesOf(answer).map(({ mimeType, data }) => ({ inlineData: { mimeType, data } }));
    const response = answer.isError ? body : { output: body };
    return { functionResponse: { id, name, response, ...(parts.length > 0 && { parts }) } };
  },
};

const MCP: Provider = {
  tool: ({ definition }) => ({ ...definition }),
  read: (call) => ({ name: call.name, args: call.arguments }),
  reply: (_call, answer) => answer,
};

export function providerFor(dialect: Dialect, chatCompletions = false): Provider {
  const strict = dialect.endsWith('-strict');
  if (dialect.startsWith('openai')) return chatCompletions ? openaiChat(strict) : openaiResponses(strict);
  if (dialect.startsWith('anthropic')) return anthropic(strict);
  return dialect === 'gemini' ? GEMINI : MCP;
}
