import type { CallContext } from '../../calls/call.js';
import type { Ability } from '../../catalog/ability.js';
import { readFlag } from '../../catalog/effect.js';
import { toolName } from '../../catalog/names.js';
import type { View } from '../../policy/view.js';
import { toModelText } from '../../results/tokens.js';
import { type CompiledSchema, compileSchema, type JsonSchema, SchemaError } from '../../schema/index.js';
import { AdapterError } from '../../util/errors.js';
import { asObject, asStrings, isObject, type JsonObject } from '../../util/json.js';
import { oneLine } from '../../util/text.js';
import type { SurfaceSession } from '../session.js';
import { conventions, fetchOffered, offered } from './offered.js';

interface PromptArgument {
  name: string;
  title?: string | undefined;
  description?: string | undefined;
  required: boolean;
}

interface PromptMessage {
  role: 'user' | 'assistant';
  content: JsonObject;
}

export function listPrompts({ settings }: SurfaceSession, view: View) {
  return offered(view, 'prompt').map((ability) => ({
    name: toolName(ability.name, settings.maxNameLength),
    title: ability.label,
    description: ability.card.purpose,
    arguments: argumentsOf(ability),
  }));
}

export async function getPrompt(
  session: SurfaceSession,
  name: string,
  args: Record<string, string>,
  context: CallContext,
) {
  const ability = requirePrompt(await session.view(), name);
  // A form sends the fields that were left empty too.
  const filled = Object.fromEntries(Object.entries(args).filter(([, value]) => value !== ''));
  const input = compiledInput(ability)?.restore(filled) ?? filled;
  const value = await fetchOffered(session, { name: ability.name, input }, context);
  return {
    description: asStrings(asObject(value).description)[0] ?? ability.card.summary,
    messages: messagesOf(value),
  };
}

/** The values that an argument can have, where its schema lists them. */
export function argumentChoices(view: View, name: string, argument: string): string[] {
  const { properties = {} } = compiledInput(requirePrompt(view, name))?.schema ?? {};
  const schema: JsonSchema = (Object.hasOwn(properties, argument) && properties[argument]) || {};
  return schema.type === 'boolean'
    ? ['true', 'false']
    : (schema.enum ?? schema.items?.enum ?? []).map(String);
}

/** It also answers to the official adapter's spelling, with a dash for the slash. */
function requirePrompt(view: View, name: string): Ability {
  const named = view.lookup(name);
  const prompt = offered(view, 'prompt').find(
    (each) => each === named || each.name.replace('/', '-') === name,
  );
  if (!prompt)
    throw new AdapterError('prompt_not_found', `There is no prompt ${JSON.stringify(oneLine(name, 100))}.`);
  return prompt;
}

function compiledInput({ inputSchema, fixedArguments: fixed }: Ability): CompiledSchema | undefined {
  try {
    return compileSchema(inputSchema, { fixed });
  } catch (error) {
    if (error instanceof SchemaError) return undefined;
    throw error;
  }
}

function argumentsOf(ability: Ability): PromptArgument[] {
  const declared = conventions(ability).arguments;
  const { properties = {}, required = [] } = compiledInput(ability)?.schema ?? {};
  const entries: JsonObject[] = Array.isArray(declared)
    ? declared.map(asObject)
    : Object.entries(properties).map(([name, schema]) => ({
        ...schema,
        name,
        required: required.includes(name),
      }));
  const line = (value: unknown) => asStrings(value).map((text) => oneLine(text, 400))[0];
  return entries.flatMap(({ name, title, description, required }) =>
    typeof name === 'string'
      ? { name, title: line(title), description: line(description), required: readFlag(required) ?? false }
      : [],
  );
}

/** The forms that the official adapter accepts, in its order. */
function messagesOf(value: unknown): PromptMessage[] {
  const { messages, text, role, content, texts } = asObject(value);
  if (Array.isArray(messages)) return messages.map(asObject).map((each) => message(each.role, each.content));
  if (typeof text === 'string') return [message(role, text)];
  if (content !== undefined && role !== undefined) return [message(role, content)];
  return Array.isArray(texts)
    ? asStrings(texts).map((each) => message(role, each))
    : [message('user', value)];
}

function message(role: unknown, content: unknown): PromptMessage {
  const isBlock =
    isObject(content) && /^(text|image|audio|resource|resource_link)$/.test(String(content.type));
  return {
    role: role === 'assistant' ? 'assistant' : 'user',
    content: isBlock
      ? content
      : { type: 'text', text: typeof content === 'string' ? content : toModelText(content ?? null) },
  };
}
