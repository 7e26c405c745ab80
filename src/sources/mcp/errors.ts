import { messageOf, SiteError } from '../../util/errors.js';
import { asObject } from '../../util/json.js';
import { oneLine } from '../../util/text.js';

/** The SDK puts these in `code`, as it does JSON-RPC's errors and HTTP's statuses. */
const CONNECTION_CLOSED = -32_000;
const TIMED_OUT = -32_001;
const NEVER_CONNECTED = /^(ECONNREFUSED|ENOTFOUND|EAI_AGAIN|EHOSTUNREACH|ENETUNREACH)$/;

interface Circumstances {
  readonly name: string;
  readonly sent: boolean;
  readonly signal: AbortSignal | undefined;
}

export function isForgottenSession(thrown: unknown): boolean {
  return asObject(thrown).code === 404;
}

/** Says how far a request to another MCP server got, in the terms that a WordPress site's failures have. */
export function upstreamError(thrown: unknown, { name, sent, signal }: Circumstances): SiteError {
  const { code, cause } = asObject(thrown);
  if (signal?.aborted)
    return new SiteError('cancelled', 'The call was cancelled.', {
      fault: sent ? 'unanswered' : 'unreached',
    });
  if (sent && code === TIMED_OUT)
    return new SiteError('timeout', `The server ${name} did not answer in time.`, { fault: 'timeout' });
  const isStatus = typeof code === 'number' && code >= 300 && code < 600;
  const message = oneLine(messageOf(thrown), 300);
  const isClosed = code === CONNECTION_CLOSED && /Connection closed/.test(message);
  if (sent && typeof code === 'number' && code < -1 && !isClosed)
    return new SiteError('tool_failed', message, { fault: 'refused' });

  const networkCode = asObject(cause).code;
  const didNothing = !sent || (isStatus && code < 500) || NEVER_CONNECTED.test(String(networkCode));
  const reason = isStatus ? `HTTP ${code}` : (networkCode ?? (typeof code === 'string' ? code : message));
  return new SiteError('server_unreachable', `The server ${name} cannot be used (${reason}).`, {
    fault: didNothing ? 'unreached' : 'unanswered',
    hint: `Whoever runs this server should check servers.${name} in its config.`,
  });
}
