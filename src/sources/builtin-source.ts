import type { Ability, AbilityDefinition } from '../catalog/ability.js';
import type { BuiltinSet } from '../catalog/builtin.js';
import type { Listing } from '../catalog/listing.js';
import type { Snapshot } from '../catalog/snapshot.js';
import type { PreparedCall, RestClient, Source } from '../catalog/source.js';
import { AdapterError, messageOf } from '../util/errors.js';
import { asObject } from '../util/json.js';

/** A site's own abilities with the adapter's added. When `listed` is false they serve orientation alone. */
export class BuiltinSource<Model> implements Source {
  readonly #site: Source & RestClient;
  readonly #builtins: BuiltinSet<Model>;
  readonly #listed: boolean;

  constructor(site: Source & RestClient, builtins: BuiltinSet<Model>, listed: boolean) {
    this.#site = site;
    this.#builtins = builtins;
    this.#listed = listed;
  }

  async load(previous: Snapshot | undefined, signal?: AbortSignal): Promise<Listing> {
    const listing = await this.#site.load(previous, signal);
    if (!this.#listed) return listing;
    const warnings = [...(listing.warnings ?? [])];
    const model = await this.#builtins.survey(this.#rest(signal, [])).catch((error) => {
      signal?.throwIfAborted();
      warnings.push(`The built-in abilities could not read the site's types: ${messageOf(error)}`);
      return previous?.facts.builtins?.model as Model | undefined;
    });
    const definitions = this.#builtins.abilities(model).map(({ definition }) => definition);
    return {
      ...listing,
      // First, so that no plugin can take over one of their names.
      abilities: [...definitions, ...listing.abilities],
      categories: [...this.#builtins.categories, ...listing.categories],
      builtins: { names: definitions.map(({ name }) => name), model },
      warnings,
    };
  }

  async unchanged(previous: Snapshot, signal?: AbortSignal): Promise<boolean> {
    return (await this.#site.unchanged?.(previous, signal)) ?? false;
  }

  unlisted(name: string): AbilityDefinition | undefined {
    return this.#find(name, undefined)?.definition;
  }

  prepare(ability: Ability, input: unknown, snapshot: Snapshot): PreparedCall {
    if (snapshot.get(ability.name) && !snapshot.isBuiltin(ability)) {
      return this.#site.prepare(ability, input, snapshot);
    }
    const builtin = this.#find(ability.name, snapshot.facts.builtins?.model as Model | undefined);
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
