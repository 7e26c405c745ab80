import { messageOf, UsageError } from '../util/errors.js';
import { isObject, type JsonObject, valueAt } from '../util/json.js';
import type { LlmOptions } from './types.js';

const DEFAULT_TIMEOUT_MS = 5000;
const MAX_REPLY_BYTES = 1_000_000;

export interface ChatReply {
  readonly message: JsonObject;
  /** Prompt and completion together, if the endpoint counts them. */
  readonly tokens: number | undefined;
}

/** The address is not quoted, since it may hold a key. */
export function requireEndpoint(flag: string, url: string): string {
  if (/^https?:\/\//i.test(url.trim()) && URL.canParse(url)) return url.trim();
  throw new UsageError(`${flag} needs an address such as http://localhost:11434/v1.`);
}

/** One turn at an OpenAI-compatible endpoint. An error never quotes the reply, which may echo the key. */
export async function chat(
  options: LlmOptions,
  question: JsonObject,
  signal?: AbortSignal,
): Promise<ChatReply> {
  const { url, model, apiKey, timeoutMs = DEFAULT_TIMEOUT_MS } = options;
  const { EnvHttpProxyAgent, request } = await import('undici');
  const endpoint = new URL(url);
  endpoint.pathname = endpoint.pathname.replace(/(\/chat\/completions)?\/*$/, '/chat/completions');
  const dispatcher = new EnvHttpProxyAgent({ maxResponseSize: MAX_REPLY_BYTES });
  const deadline = AbortSignal.timeout(timeoutMs);
  try {
    // Redirects are not followed, so the key goes to this origin alone.
    const { statusCode, body } = await request(endpoint, {
      method: 'POST',
      headers: { 'content-type': 'application/json', ...(apiKey && { authorization: `Bearer ${apiKey}` }) },
      body: JSON.stringify({ model, ...question }),
      dispatcher,
      signal: signal ? AbortSignal.any([signal, deadline]) : deadline,
    });
    const text = await body.text();
    if (statusCode !== 200) throw new Error(`HTTP ${statusCode}`);
    return readReply(JSON.parse(text));
  } catch (error) {
    const reason = error instanceof SyntaxError ? 'its reply is not JSON' : messageOf(error);
    throw new Error(deadline.aborted ? `no answer in ${timeoutMs} ms` : reason);
  } finally {
    await dispatcher.destroy();
  }
}

function readReply(reply: unknown): ChatReply {
  const message = valueAt(reply, 'choices.0.message');
  if (!isObject(message)) throw new Error('its reply is not a chat completion');
  const tokens = valueAt(reply, 'usage.total_tokens');
  return { message, tokens: typeof tokens === 'number' ? tokens : undefined };
}
