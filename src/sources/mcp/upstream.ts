import { within } from '../../util/waiting.js';
import { LiveCatalog, type LiveCatalogOptions } from '../live-catalog.js';
import { type Endpoint, McpLink, type McpLinkOptions } from './link.js';
import { McpSource } from './source.js';

/** How long after its first use a server may keep an answer waiting. From then on nothing waits for it. */
const GRACE_MS = 2000;
const RETRY_AFTER_MS = 5000;

export type UpstreamOptions = Omit<LiveCatalogOptions, 'source'> & Omit<McpLinkOptions, 'onToolsChanged'>;

/** Another MCP server. All sites and callers that may use it share one connection and one catalogue. */
export class Upstream {
  readonly catalog: LiveCatalog;
  readonly #name: string;
  readonly #link: McpLink;
  #grace: Promise<unknown> | undefined;
  #triedAt = Number.NEGATIVE_INFINITY;

  constructor(endpoint: Endpoint, options: UpstreamOptions) {
    this.#name = endpoint.name;
    this.#link = new McpLink(endpoint, { ...options, onToolsChanged: () => this.catalog.expectChange() });
    this.catalog = new LiveCatalog({ ...options, source: new McpSource(endpoint.name, this.#link) });
  }

  /** What an agent should know if the server cannot be read. */
  get trouble(): string | undefined {
    const { problem, snapshot } = this.catalog;
    return (
      problem &&
      `The ${this.#name}/* abilities are ${snapshot ? 'as last seen' : 'missing'}. ${problem.message}`
    );
  }

  /** Reads the server in the background if that is due. Never rejects. */
  async glance(): Promise<void> {
    if (!this.catalog.snapshot && performance.now() - this.#triedAt < RETRY_AFTER_MS) {
      await this.#grace;
      return;
    }
    this.#triedAt = performance.now();
    const reading = this.catalog.current().catch(() => {});
    this.#grace ??= within(GRACE_MS, reading);
    await this.#grace;
  }

  /** Reads the server now. A failure shows in `trouble`. */
  async load(): Promise<void> {
    await this.catalog.load().catch(() => {});
  }

  async close(): Promise<void> {
    await Promise.all([this.catalog.close(), this.#link.close()]);
  }
}
