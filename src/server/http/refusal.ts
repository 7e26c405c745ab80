import type { ServerResponse } from 'node:http';

/** A request that is turned away before it reaches MCP. Its message is safe to send. */
export class Refusal extends Error {
  readonly status: number;
  readonly code: string;
  readonly headers: Readonly<Record<string, string | string[]>>;

  constructor(status: number, code: string, message: string, headers: Refusal['headers'] = {}) {
    super(message);
    this.status = status;
    this.code = code;
    this.headers = headers;
  }
}

const PARSE_ERROR = -32_700;
const SERVER_ERROR = -32_000;

/** As a JSON-RPC error, which is what an MCP client can show. */
export function sendRefusal(response: ServerResponse, { status, code, message, headers }: Refusal): void {
  const error = { code: code === 'invalid_json' ? PARSE_ERROR : SERVER_ERROR, message, data: { code } };
  response.writeHead(status, { ...headers, 'content-type': 'application/json' });
  response.end(JSON.stringify({ jsonrpc: '2.0', id: null, error }));
}

export function retryAfter(ms: number): Record<string, string> {
  return { 'retry-after': String(Math.max(1, Math.ceil(ms / 1000))) };
}
