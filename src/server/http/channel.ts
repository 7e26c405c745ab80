import type { Connection } from '../../surfaces/connection.js';

/** Carries MCP over HTTP for one connection, in one era of the protocol. */
export interface Channel {
  readonly connection: Connection;
  /** `body` is the request's JSON, already parsed. */
  fetch(request: Request, body: unknown): Promise<Response>;
  close(): Promise<void>;
}
