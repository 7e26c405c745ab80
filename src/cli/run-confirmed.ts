import type { CallContext, CallRequest, CallResult } from '../calls/call.js';
import { QuestionForPerson } from '../calls/confirmation/confirmations.js';
import { formatReview } from '../calls/confirmation/review.js';
import type { SurfaceSession } from '../surfaces/session.js';
import { AdapterError } from '../util/errors.js';
import type { CommandContext } from './context.js';

/** Runs a call, and asks at the terminal if it needs confirmation. */
export async function runConfirmed(
  session: SurfaceSession,
  request: CallRequest,
  origin: Pick<CallContext, 'client' | 'isOperator'>,
  { options, terminal, signal }: CommandContext<{ yes?: boolean }>,
): Promise<CallResult> {
  const context: CallContext = {
    ...origin,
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
