import type { Builtin, BuiltinSet } from '../../abilities/support/builtin.js';
import type { Ability, AbilityDefinition } from '../catalog/ability.js';
import type { Listing } from '../catalog/listing.js';
import { BUILT_IN } from '../catalog/origin.js';
import type { Snapshot } from '../catalog/snapshot.js';
import type { RestClient, SiteClient } from '../site/rest.js';
import { AdapterError, messageOf } from '../util/errors.js';
import { asObject } from '../util/json.js';
import type { AbilityContext } from '../writes/context.js';
import type { StepOutcome } from '../writes/plan.js';
import type { RecordType } from '../writes/record-type.js';
import type { PreparedCall, SiteListing, Source } from './source.js';

/** The adapter's own abilities, which run over core's REST API. When `listed` is false only `site_info` uses them. */
export class BuiltinSource<Model> implements Source {
  readonly origin = BUILT_IN;
  readonly #site: SiteClient;
  readonly #builtins: BuiltinSet<Model>;
  readonly #listed: boolean;
  #made: { readonly model: Model | undefined; readonly abilities: readonly Builtin[] } | undefined;

  constructor(site: SiteClient, builtins: BuiltinSet<Model>, listed: boolean) {
    this.#site = site;
    this.#builtins = builtins;
    this.#listed = listed;
  }

  async load(previous: Snapshot | undefined, signal?: AbortSignal, site?: SiteListing): Promise<Listing> {
    if (!this.#listed) return { abilities: [], categories: [] };
    const warnings: string[] = [];
    const failedRoutes = new Map<unknown, string>();
    const rest: RestClient = {
      request: (request) =>
        this.#site.request({ ...request, signal }).catch((error) => {
          failedRoutes.set(error, request.route);
          throw error;
        }),
    };
    const model = await this.#builtins.survey(rest, site?.packs ?? []).catch((error) => {
      signal?.throwIfAborted();
      const route = failedRoutes.get(error) ?? "the site's types";
      warnings.push(
        `The abilities for content and terms need ${route}, which could not be read: ${messageOf(error)} If a firewall or a security plugin blocks that route, allow it for signed-in users.`,
      );
      return this.#modelIn(previous);
    });
    const abilities = this.#builtins.abilities(model).map(({ definition }) => definition);
    return { abilities, categories: this.#builtins.categories, state: model, warnings };
  }

  unlisted(name: string): AbilityDefinition | undefined {
    return this.#find(name, undefined)?.definition;
  }

  prepare(ability: Ability, input: unknown, snapshot: Snapshot): PreparedCall {
    const model = this.#modelIn(snapshot);
    const builtin = this.#find(ability.name, model);
    if (!builtin) throw new AdapterError('ability_not_found', `This release has no ${ability.name}.`);
    const client = this.#site;
    const given = asObject(input);
    const narrowed = <Same extends Builtin>(same: Same, context: AbilityContext): Same =>
      model ? (this.#find(ability.name, this.#builtins.narrow(model, given, context)) as Same) : same;
    return 'plan' in builtin
      ? { client, plan: async (context) => narrowed(builtin, context).plan(given, context) }
      : { client, run: async (context) => narrowed(builtin, context).run(given, context) };
  }

  recordType(name: string, snapshot: Snapshot): RecordType | undefined {
    return this.#builtins.recordTypes(this.#modelIn(snapshot)).find((type) => type.name === name);
  }

  afterWrite(
    changes: readonly StepOutcome[],
    contextOf: (client: SiteClient) => AbilityContext,
  ): Promise<string[]> {
    return this.#builtins.afterWrite(changes, contextOf(this.#site));
  }

  #modelIn(snapshot: Snapshot | undefined): Model | undefined {
    return snapshot?.stateOf(this.origin) as Model | undefined;
  }

  #find(name: string, model: Model | undefined): Builtin | undefined {
    if (!this.#made || this.#made.model !== model)
      this.#made = { model, abilities: this.#builtins.abilities(model) };
    return this.#made.abilities.find(({ definition }) => definition.name === name);
  }
}
