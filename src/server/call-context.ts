import type { Answer, CallContext } from '../calls/call.js';
import type { QuestionForPerson } from '../calls/confirmation/confirmations.js';
import { asObject, asStrings, isObject } from '../util/json.js';
import { within } from '../util/waiting.js';
import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Server,
  type ServerContext,
} from './sdk.js';

const QUESTION = 'confirm';
/** Clients give up on a call after a minute. The question stays open, and a later yes counts for the next try. */
const WAIT_FOR_ANSWER_MS = 45_000;
const QUESTION_OPEN_MS = 10 * 60_000;
/** The MCP SDKs end a call after a minute. Codex does so after five, and Claude Code and Gemini CLI later still. */
const USUAL_LIMIT_MS = 60_000;
const LONG_LIMIT_MS = 300_000;
const PATIENT_CLIENTS = /^(codex|claude-code|gemini-cli)/i;
const FORM = {
  type: 'object' as const,
  properties: { approve: { type: 'boolean' as const, title: 'Yes, run this', default: false } },
  required: ['approve'],
};

/** Revision 2026-07-28 says who the client is with each request; the older ones said it on connecting. */
export function callContextOf(server: Server, { mcpReq }: ServerContext): CallContext {
  const envelope = asObject(mcpReq.envelope);
  const { name, version } = asObject(envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion());
  const { elicitation } = asObject(envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities());
  return {
    client: asStrings([name, version]).join(' ') || 'unknown',
    signal: mcpReq.signal,
    deadline: performance.now() + (PATIENT_CLIENTS.test(String(name)) ? LONG_LIMIT_MS : USUAL_LIMIT_MS),
    // An empty capability means forms; a client may also declare URLs alone.
    canAsk: isObject(elicitation) && ('form' in elicitation || !('url' in elicitation)),
    relayed: true,
    answer: answerIn(mcpReq),
    onProgress: progressOf(mcpReq),
  };
}

function progressOf(request: ServerContext['mcpReq']): CallContext['onProgress'] {
  const progressToken = request._meta?.progressToken;
  if (progressToken === undefined) return undefined;
  let last = 0;
  return (progress, total) => {
    if (progress <= last) return;
    last = progress;
    // It fails only if the client has gone.
    request
      .notify({ method: 'notifications/progress', params: { progressToken, progress, total } })
      .catch(() => {});
  };
}

/** Puts the question to the client. `repeat` makes the call again with its answer. */
export async function askPerson<Result>(
  { review, ticket, decideLate }: QuestionForPerson,
  { mcpReq }: ServerContext,
  repeat: (answer: Answer) => Promise<Result>,
): Promise<Result | InputRequiredResult> {
  // Loaded here, so that start-up does not wait for it.
  const { formatQuestion } = await import('../calls/confirmation/question.js');
  const params = { message: formatQuestion(review), requestedSchema: FORM };
  // In revision 2026-07-28 the client repeats the call itself.
  if (asObject(mcpReq.envelope)[CLIENT_CAPABILITIES_META_KEY])
    return inputRequired({
      inputRequests: { [QUESTION]: inputRequired.elicit(params) },
      requestState: ticket,
    });

  const reply = mcpReq
    .send({ method: 'elicitation/create', params }, { timeout: QUESTION_OPEN_MS, signal: mcpReq.signal })
    .then(acceptedIn, () => undefined);
  const answered = await within(
    WAIT_FOR_ANSWER_MS,
    reply.then((accepted) => ({ accepted })),
  );
  const result = await repeat({ ticket, accepted: answered?.accepted });
  // It fails only if the call has been decided elsewhere.
  if (!answered) reply.then(async (accepted) => accepted && decideLate?.('approved')).catch(() => {});
  return result;
}

function answerIn(request: ServerContext['mcpReq']): Answer | undefined {
  const response = inputResponse(request.inputResponses, QUESTION);
  const ticket = request.requestState();
  if (typeof ticket !== 'string') return undefined;
  return { ticket, accepted: response.kind === 'elicit' ? acceptedIn(response) : undefined };
}

/** Some clients accept a form by themselves, so only the ticked field is a yes. */
function acceptedIn({ action, content }: { action: string; content?: unknown }): boolean | undefined {
  if (action !== 'accept') return false;
  return asObject(content).approve === true || undefined;
}
