import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import type { Ability } from '../../catalog/ability.js';
import type { Listing } from '../../catalog/listing.js';
import { REGISTERED } from '../../catalog/origin.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import type { RestClient, RestRequest, RestResponse } from '../../site/rest.js';
import type { PreparedCall, Source } from '../../sources/source.js';
import type { WordPressSource } from '../../sources/wordpress/source.js';
import type { Inspection, PluginSite } from './plugin-site.js';

export interface PluginSourceOptions {
  start(): Promise<PluginSite>;
  /** Throws if the command cannot work with what was found. */
  assertUsable(inspection: Inspection): void;
  /** The role that abilities run as. By default, the administrator's. */
  readonly role?: string | undefined;
}

export type InspectedPlugin = Inspection & { readonly site: PluginSite };

/** A plugin's abilities as they were last inspected. They run in its throwaway site. */
export class PluginSource implements Source, RestClient {
  readonly origin = REGISTERED;
  readonly #options: PluginSourceOptions;
  readonly #inTurn = pLimit(1);
  #site: PluginSite | undefined;
  #rest: WordPressSource | undefined;
  #latest: Promise<InspectedPlugin> | undefined;
  #inspected: InspectedPlugin | undefined;

  constructor(options: PluginSourceOptions) {
    this.#options = options;
  }

  /** The last inspection that succeeded. It is the same object until the plugin registers something else. */
  get inspected(): InspectedPlugin | undefined {
    return this.#inspected;
  }

  /** Looks at the plugin afresh. The site starts here, so that a watch outlives a plugin that cannot be activated yet. */
  inspect(): Promise<InspectedPlugin> {
    this.#latest = this.#inTurn(async () => {
      this.#site ??= await this.#options.start();
      this.#rest ??= await this.#site.sourceAs(this.#options.role);
      const next = { ...(await this.#site.inspect()), site: this.#site };
      this.#options.assertUsable(next);
      if (!this.#inspected || !isDeepStrictEqual(next, this.#inspected)) this.#inspected = next;
      return this.#inspected;
    });
    return this.#latest;
  }

  async load(): Promise<Listing> {
    const { listed, namespaces } = await (this.#latest ?? this.inspect());
    return { abilities: listed, categories: [], namespaces };
  }

  async request(request: RestRequest): Promise<RestResponse> {
    if (!this.#rest) throw new Error('A route was asked for before its plugin was inspected.');
    return this.#rest.request(request);
  }

  prepare(ability: Ability, input: unknown, snapshot: Snapshot): PreparedCall {
    if (!this.#rest) throw new Error('An ability was prepared before its plugin was inspected.');
    return this.#rest.prepare(ability, input, snapshot);
  }

  async stop(): Promise<void> {
    await this.#latest?.catch(() => {});
    await this.#site?.stop();
  }
}
