import type { Ability, AbilityDefinition } from '../catalog/ability.js';
import type { BuiltinSet } from '../catalog/builtin.js';
import type { Listing } from '../catalog/listing.js';
import { BUILT_IN } from '../catalog/origin.js';
import type { Snapshot } from '../catalog/snapshot.js';
import type { PreparedCall, RestClient, Source } from '../catalog/source.js';
import { AdapterError, messageOf } from '../util/errors.js';
import { asObject } from '../util/json.js';

/** The adapter's own abilities, which run over core's REST API. When `listed` is false only `site_info` uses them. */
export class BuiltinSource<Model> implements Source {
  readonly origin = BUILT_IN;
  readonly cacheKey: boolean;
  readonly #site: RestClient;
  readonly #builtins: BuiltinSet<Model>;
  readonly #listed: boolean;

  constructor(site: RestClient, builtins: BuiltinSet<Model>, listed: boolean) {
    this.#site = site;
    this.#builtins = builtins;
    this.#listed = listed;
    this.cacheKey = listed;
  }

  async load(previous: Snapshot | undefined, signal?: AbortSignal): Promise<Listing> {
    if (!this.#listed) return { abilities: [], categories: [] };
    const warnings: string[] = [];
    const model = await this.#builtins.survey(this.#rest(signal, [])).catch((error) => {
      signal?.throwIfAborted();
      warnings.push(`The built-in abilities could not read the site's types: ${messageOf(error)}`);
      return previous?.stateOf(this.origin) as Model | undefined;
    });
    const abilities = this.#builtins.abilities(model).map(({ definition }) => definition);
    return { abilities, categories: this.#builtins.categories, state: model, warnings };
  }

  unlisted(name: string): AbilityDefinition | undefined {
    return this.#find(name, undefined)?.definition;
  }

  prepare(ability: Ability, input: unknown, snapshot: Snapshot): PreparedCall {
    const builtin = this.#find(ability.name, snapshot.stateOf(this.origin) as Model | undefined);
    if (!builtin) throw new AdapterError('ability_not_found', `This release has no ${ability.name}.`);
    const { user } = snapshot.facts;
    return {
      send: async (signal) => {
        const warnings: string[] = [];
        const value = await builtin.run(asObject(input), { rest: this.#rest(signal, warnings), user });
        return { value, warnings: [...new Set(warnings)] };
      },
      preview: async (signal) =>
        (await builtin.preview?.(asObject(input), { rest: this.#rest(signal, []), user })) ?? [],
    };
  }

  #find(name: string, model: Model | undefined) {
    return this.#builtins.abilities(model).find(({ definition }) => definition.name === name);
  }

  #rest(signal: AbortSignal | undefined, warnings: string[]): RestClient {
    return {
      request: async (request) => {
        const response = await this.#site.request({ ...request, signal });
        warnings.push(...response.warnings);
        return response;
      },
    };
  }
}
