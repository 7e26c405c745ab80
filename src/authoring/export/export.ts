import type { CallContext } from '../../calls/call.js';
import { namePattern } from '../../catalog/patterns.js';
import { type Dialect, measureSchema, RULES, SchemaError } from '../../schema/index.js';
import { failureAnswer, successAnswer } from '../../surfaces/answer.js';
import { abilityTool } from '../../surfaces/common/ability-tool.js';
import { readTool } from '../../surfaces/common/run-tools.js';
import { siteInfoTool } from '../../surfaces/common/site-info.js';
import type { SurfaceSession } from '../../surfaces/session.js';
import type { Tool } from '../../surfaces/surface.js';
import { AdapterError, UsageError } from '../../util/errors.js';
import { asObject, isObject, type JsonObject } from '../../util/json.js';
import { nearest, oneLine } from '../../util/text.js';
import { entryFor } from './entry.js';
import { type Entry, type Provider, providerFor } from './providers.js';

export interface ExportOptions {
  /** Keeps all but the orientation set out of the prompt, behind the provider's tool search. */
  readonly defer?: boolean | undefined;
  /** For OpenAI: the format of Chat Completions, in place of that of Responses. */
  readonly chatCompletions?: boolean | undefined;
}

export interface ExportedTools {
  /** The `tools` of a request to the provider. */
  readonly tools: JsonObject[];
  /** Abilities that were left out, and limits of a request that these tools exceed. */
  readonly warnings: readonly string[];
  /**
   * Runs one tool call as the provider wrote it, under the session's policy, and gives what to send back.
   * A failure is such a result too.
   */
  run(call: object, context?: Partial<Pick<CallContext, 'client' | 'signal'>>): Promise<JsonObject>;
}

const ORIENTATION = ['core/get-site-info', 'core/get-user-info', 'core/get-environment-info'];
const MAX_STRICT_TOOLS = 20;
const MAX_CHAT_COMPLETIONS_TOOLS = 128;
const MAX_GEMINI_TOOLS = 512;

function requestWarnings(entries: readonly Entry[], dialect: Dialect, chatCompletions = false): string[] {
  const total = (measure: 'optionalProperties' | 'unions') =>
    entries.reduce((sum, { definition }) => sum + measureSchema(definition.inputSchema)[measure], 0);
  const { optionalProperties = 0, unions = 0 } = RULES['anthropic-strict'].limits;
  const limits: [string, number, number][] = [];
  if (chatCompletions) limits.push(['tools', entries.length, MAX_CHAT_COMPLETIONS_TOOLS]);
  if (dialect === 'gemini') limits.push(['tools', entries.length, MAX_GEMINI_TOOLS]);
  if (dialect === 'anthropic-strict')
    limits.push(
      ['tools', entries.length, MAX_STRICT_TOOLS],
      ['optional parameters', total('optionalProperties'), optionalProperties],
      ['parameters of several types', total('unions'), unions],
    );
  return limits
    .filter(([, amount, limit]) => amount > limit)
    .map(
      ([what, amount, limit]) =>
        `One ${chatCompletions ? 'Chat Completions' : dialect} request allows ${limit} ${what}, and this has ${amount}. Choose fewer with --include or --groups.`,
    );
}

function runner(session: SurfaceSession, provider: Provider, tools: readonly Tool[]): ExportedTools['run'] {
  const byName = new Map(tools.map((tool) => [tool.definition.name, tool]));
  const answer = async (call: JsonObject, context: CallContext) => {
    const { name, args } = provider.read(call);
    const tool = byName.get(String(name));
    if (!tool) {
      const meant = nearest(String(name), byName.keys());
      const message = `There is no tool ${JSON.stringify(oneLine(String(name), 100))}.`;
      throw new AdapterError('unknown_tool', message, { hint: meant && `The nearest is ${meant}.` });
    }
    if (!isObject(args ?? {}))
      throw new AdapterError('invalid_arguments', 'The arguments are not an object.');
    return successAnswer(await tool.call(args, context));
  };
  return async (given, { client = 'library', signal } = {}) => {
    const call = asObject(given);
    const failure = (error: unknown) => failureAnswer(error, session.settings.maxResultTokens);
    return provider.reply(call, await answer(call, { client, signal }).catch(failure));
  };
}

/** What a session may see, as tools in the request format of its dialect's provider. */
export async function exportTools(
  session: SurfaceSession,
  options: ExportOptions = {},
): Promise<ExportedTools> {
  const { dialect, pin } = session.settings;
  const { defer = false, chatCompletions } = options;
  if (chatCompletions && !dialect.startsWith('openai'))
    throw new UsageError('--chat-completions needs --dialect openai or openai-strict.');
  const provider = providerFor(dialect, chatCompletions);
  if (defer && !provider.deferredList)
    throw new UsageError(
      "Only Anthropic and OpenAI's Responses API can defer tools.",
      'Choose one with --dialect, or leave out --defer.',
    );

  const [site] = session.sites;
  const view = session.listingViewOf(site, await site.catalog.read('reloaded'));
  const loaded = [...ORIENTATION, ...pin].map(namePattern);
  const made: { tool: Tool; entry: Entry }[] = [];
  const warnings: string[] = [];
  for (const ability of view.abilities) {
    try {
      const tool = abilityTool(session, ability);
      const deferred = defer && !loaded.some((pattern) => pattern.matches(ability.name));
      made.push({ tool, entry: entryFor(ability, tool.definition, dialect, deferred) });
    } catch (error) {
      if (!(error instanceof SchemaError)) throw error;
      warnings.push(`${ability.name} is left out. ${error.message}`);
    }
  }
  // A snapshot gives no results to read on in, and has nothing to add to a list that is all in the prompt.
  const isLive = view.snapshot.facts.user !== undefined;
  const ownTools = [
    ...(isLive || defer ? [siteInfoTool(session)] : []),
    ...(isLive ? [readTool(session)] : []),
  ];
  for (const tool of ownTools)
    made.push({ tool, entry: { definition: tool.definition, examples: [], group: '', deferred: false } });

  const entries = made.map(({ entry }) => entry);
  const plain = () => entries.map(provider.tool);
  return {
    tools: (defer && provider.deferredList?.(entries)) || (provider.list?.(plain()) ?? plain()),
    warnings: [...warnings, ...requestWarnings(entries, dialect, chatCompletions)],
    run: runner(
      session,
      provider,
      made.map(({ tool }) => tool),
    ),
  };
}
