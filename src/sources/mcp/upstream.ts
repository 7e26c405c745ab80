import { within } from '../../util/waiting.js';
import { type Freshness, SourceLoader, type SourceLoaderOptions } from '../loader.js';
import { type Endpoint, McpLink, type McpLinkOptions } from './link.js';
import { McpSource } from './source.js';

/** How long after its first use a server may keep an answer waiting. From then on nothing waits for it. */
const GRACE_MS = 2000;
const RETRY_AFTER_MS = 5000;

export type UpstreamOptions = Omit<SourceLoaderOptions, 'sources'> & Omit<McpLinkOptions, 'onToolsChanged'>;

/** Another MCP server. All sites and callers that may use it share one connection and one catalogue. */
export class Upstream {
  readonly loader: SourceLoader;
  readonly #name: string;
  readonly #link: McpLink;
  #grace: Promise<unknown> | undefined;
  #triedAt = Number.NEGATIVE_INFINITY;

  constructor(endpoint: Endpoint, options: UpstreamOptions) {
    this.#name = endpoint.name;
    this.#link = new McpLink(endpoint, {
      ...options,
      onToolsChanged: () => this.loader.invalidate({ likely: true }),
    });
    this.loader = new SourceLoader({ ...options, sources: [new McpSource(endpoint.name, this.#link)] });
  }

  /** What an agent should know if the server cannot be read. */
  get warning(): string | undefined {
    const { problem, snapshot } = this.loader;
    return (
      problem &&
      `The ${this.#name}/* abilities are ${snapshot ? 'as last seen' : 'missing'}. ${problem.message}`
    );
  }

  /** Never rejects: a failure shows in `warning`. Only a reload waits for longer than the grace period. */
  async read(freshness: Freshness): Promise<unknown> {
    if (freshness === 'reloaded') return this.loader.read(freshness).catch(() => {});
    if (this.loader.snapshot || performance.now() - this.#triedAt > RETRY_AFTER_MS) {
      this.#triedAt = performance.now();
      const reading = this.loader.read(freshness === 'cached' ? freshness : 'recent').catch(() => {});
      this.#grace ??= within(GRACE_MS, reading);
    }
    return this.#grace;
  }

  async close(): Promise<void> {
    await Promise.all([this.loader.close(), this.#link.close()]);
  }
}
