import {
  CLIENT_CAPABILITIES_META_KEY,
  CLIENT_INFO_META_KEY,
  type InputRequiredResult,
  inputRequired,
  inputResponse,
  type Server,
  type ServerContext,
} from '@modelcontextprotocol/server';
import type { Answer, CallContext } from '../calls/call.js';
import type { QuestionForPerson } from '../calls/confirmation/confirmations.js';
import { formatReview } from '../calls/confirmation/review.js';
import { asObject, asStrings, isObject } from '../util/json.js';

const QUESTION = 'confirm';
const MAX_SHOWN_LENGTH = 20_000;

/** Revision 2026-07-28 says who the client is with each request; the older ones said it on connecting. */
export function callContextOf(server: Server, { mcpReq }: ServerContext): CallContext {
  const envelope = asObject(mcpReq.envelope);
  const { name, version } = asObject(envelope[CLIENT_INFO_META_KEY] ?? server.getClientVersion());
  const { elicitation } = asObject(envelope[CLIENT_CAPABILITIES_META_KEY] ?? server.getClientCapabilities());
  return {
    client: asStrings([name, version]).join(' ') || 'unknown',
    signal: mcpReq.signal,
    // An empty capability means forms; a client may also declare URLs alone.
    canAsk: isObject(elicitation) && ('form' in elicitation || !('url' in elicitation)),
    answer: answerIn(mcpReq),
  };
}

/** The question has no fields: accepting it is the yes. The SDK puts it to older clients too. */
export function askPerson({ review, ticket }: QuestionForPerson): InputRequiredResult {
  const message = formatReview(review, MAX_SHOWN_LENGTH);
  const question = inputRequired.elicit({ message, requestedSchema: { type: 'object', properties: {} } });
  return inputRequired({ inputRequests: { [QUESTION]: question }, requestState: ticket });
}

function answerIn(request: ServerContext['mcpReq']): Answer | undefined {
  const response = inputResponse(request.inputResponses, QUESTION);
  const ticket = request.requestState();
  if (response.kind !== 'elicit' || typeof ticket !== 'string') return undefined;
  return { ticket, accepted: response.action === 'accept' };
}
