import { text as readAll } from 'node:stream/consumers';
import type { CallContext, CallRequest, CallResult } from '../../calls/call.js';
import { QuestionForPerson } from '../../calls/confirmation/confirmations.js';
import { formatReview } from '../../calls/confirmation/review.js';
import { parseJsonText, readText } from '../../config/json-file.js';
import { splitList } from '../../config/values.js';
import { selectFields } from '../../results/fields.js';
import { continueResult, shapeResult } from '../../results/shape.js';
import type { SurfaceSession } from '../../surfaces/session.js';
import { AdapterError } from '../../util/errors.js';
import { quoteLargeIntegers } from '../../util/json.js';
import { type CommandAction, type CommandContext, openCatalog } from '../context.js';

interface Options {
  fields?: string;
  yes?: boolean;
  page?: boolean;
  cursor?: string;
}

const MAX_INPUT_MEGABYTES = 32;

export const run: CommandAction<Options> = async (context) => {
  const { args, options, terminal } = context;
  const [name = '', json] = args;
  const input = await readInput(json);
  const shaping = {
    fields: splitList(options.fields ?? ''),
    hint: 'For the rest, repeat the command with --cursor.',
  };
  const { session } = await openCatalog(context);
  if (options.cursor) {
    terminal.json((await continueResult(session, options.cursor, shaping)).body);
    return 0;
  }

  const result = await runConfirmed(session, { name, input }, context);
  if (options.page) {
    terminal.json((await shapeResult(session, result, shaping)).body);
    return 0;
  }
  const { value, warning } = selectFields(result.value ?? null, shaping.fields);
  const warnings = [...result.warnings, ...(warning ? [warning] : [])];
  if (options.json) terminal.json({ result: value, warnings: warnings.length > 0 ? warnings : undefined });
  else {
    for (const each of warnings) terminal.warn(each);
    terminal.json(value);
  }
  return 0;
};

async function readInput(argument: string | undefined): Promise<unknown> {
  if (!argument?.trim()) return undefined;
  const parse = (text: string, origin: string) => parseJsonText(quoteLargeIntegers(text), origin);
  if (argument.startsWith('@'))
    return parse(readText(argument.slice(1), MAX_INPUT_MEGABYTES), argument.slice(1));
  // Windows' cmd keeps the single quotes that other shells remove.
  return parse(
    argument === '-' ? await readAll(process.stdin) : argument.replace(/^'(.*)'$/s, '$1'),
    'The input',
  );
}

async function runConfirmed(
  session: SurfaceSession,
  request: CallRequest,
  { options, terminal, signal }: CommandContext<Options>,
): Promise<CallResult> {
  const context: CallContext = {
    client: 'wp-abilities run',
    isLocal: true,
    signal,
    canAsk: terminal.interactive && !options.yes,
  };
  try {
    return await session.runCall(request, context);
  } catch (error) {
    if (error instanceof QuestionForPerson) {
      terminal.note(formatReview(error.review));
      const answer = { ticket: error.ticket, accepted: await terminal.confirm('Go ahead?', signal) };
      return session.runCall(request, { ...context, canAsk: false, answer });
    }
    // `--yes` is the caller's own word, as `_confirm` is, and so is no person's approval.
    const confirm = error instanceof AdapterError ? error.details.confirm : undefined;
    if (typeof confirm !== 'string') throw error;
    if (options.yes) return session.runCall({ ...request, confirm }, context);
    throw (error as AdapterError).withHint('Repeat the command with --yes.');
  }
}
