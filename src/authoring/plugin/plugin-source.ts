import { isDeepStrictEqual } from 'node:util';
import pLimit from 'p-limit';
import type { Ability } from '../../catalog/ability.js';
import type { Listing } from '../../catalog/listing.js';
import { REGISTERED } from '../../catalog/origin.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import type { PreparedCall, RestClient, RestRequest, RestResponse, Source } from '../../catalog/source.js';
import { parseAddress } from '../../sources/wordpress/address.js';
import { Network } from '../../sources/wordpress/network.js';
import { WordPressSource } from '../../sources/wordpress/source.js';
import type { Inspection, PluginSite } from './plugin-site.js';

const TIMEOUT_MS = 60_000;

export type InspectedPlugin = Inspection & { readonly site: PluginSite };

/** A plugin's abilities as they were last inspected. They run in its throwaway site, as the administrator. */
export class PluginSource implements Source, RestClient {
  readonly origin = REGISTERED;
  readonly #start: () => Promise<PluginSite>;
  readonly #network = new Network();
  readonly #inTurn = pLimit(1);
  #site: PluginSite | undefined;
  #rest: WordPressSource | undefined;
  #latest: Promise<InspectedPlugin> | undefined;
  #inspected: InspectedPlugin | undefined;

  constructor(start: () => Promise<PluginSite>) {
    this.#start = start;
  }

  /** The last inspection that succeeded. It is the same object until the plugin registers something else. */
  get inspected(): InspectedPlugin | undefined {
    return this.#inspected;
  }

  /** Looks at the plugin afresh. The site starts here, so that a watch outlives a plugin that cannot be activated yet. */
  inspect(): Promise<InspectedPlugin> {
    this.#latest = this.#inTurn(async () => {
      this.#site ??= await this.#start();
      this.#rest ??= this.#asAdministrator(this.#site);
      const next = { ...(await this.#site.inspect()), site: this.#site };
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
    await Promise.all([this.#network.close(), this.#site?.stop()]);
  }

  #asAdministrator({ url, administrator: { username, password } }: PluginSite): WordPressSource {
    return new WordPressSource({
      address: parseAddress(url),
      credentials: { username, password },
      network: this.#network,
      limit: pLimit(1),
      timeoutMs: TIMEOUT_MS,
    });
  }
}
