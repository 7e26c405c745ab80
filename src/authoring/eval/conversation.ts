import { type TokenCounter, toModelText } from '../../results/tokens.js';
import { type ChatReply, chat, type LlmOptions } from '../../search/index.js';
import { failureAnswer, type ToolAnswer } from '../../surfaces/answer.js';
import type { Connection } from '../../surfaces/connection.js';
import { messageOf } from '../../util/errors.js';
import { asObject, type JsonObject } from '../../util/json.js';
import { type Provider, providerFor } from '../export/providers.js';
import { EVAL_CLIENT } from './stage.js';

export interface ConversationOptions {
  readonly llm: LlmOptions;
  readonly maxTurns: number;
  readonly countTokens: TokenCounter;
  readonly signal?: AbortSignal | undefined;
}

export interface Conversation {
  /** The tools that the model called, in order. */
  readonly tools: string[];
  /** Sent and received, over all turns. Each turn sends the whole conversation again. */
  tokens: number;
  /** The model still wanted to call tools at the limit of turns. */
  cutOff?: true;
  /** Why the endpoint gave no reply. */
  failure?: string;
}

/** Gives a model a task and a connection's tools, and answers its calls until it stops making them. */
export async function converse(
  connection: Connection,
  task: string,
  { llm, maxTurns, countTokens, signal }: ConversationOptions,
): Promise<Conversation> {
  const { dialect } = connection.session.settings;
  const provider = providerFor(dialect === 'openai-strict' ? dialect : 'openai', true);
  const conversation: Conversation = { tools: [], tokens: 0 };
  const messages: JsonObject[] = [
    { role: 'system', content: connection.instructions },
    { role: 'user', content: task },
  ];
  for (let turn = 0; turn < maxTurns; turn++) {
    // A call may have changed the list.
    const tools = (await connection.listTools()).map((definition) =>
      provider.tool({ definition, examples: [], group: '', deferred: false }),
    );
    let reply: ChatReply;
    try {
      reply = await chat(llm, { messages, tools }, signal);
    } catch (error) {
      signal?.throwIfAborted();
      return { ...conversation, failure: messageOf(error) };
    }
    messages.push(reply.message);
    conversation.tokens += reply.tokens ?? countTokens(toModelText([messages, tools]));
    const calls = [reply.message.tool_calls ?? []].flat().map(asObject);
    if (calls.length === 0) return conversation;
    for (const call of calls) {
      conversation.tools.push(String(asObject(call.function).name));
      messages.push(provider.reply(call, await answer(connection, provider, call, signal)));
    }
  }
  return { ...conversation, cutOff: true };
}

async function answer(
  connection: Connection,
  provider: Provider,
  call: JsonObject,
  signal: AbortSignal | undefined,
): Promise<ToolAnswer> {
  try {
    const { name, args } = provider.read(call);
    return await connection.callTool(String(name), args, { client: EVAL_CLIENT, signal });
  } catch (error) {
    return failureAnswer(error, connection.session.settings.maxResultTokens);
  }
}
