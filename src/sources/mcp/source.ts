import type { Tool } from '@modelcontextprotocol/sdk/types.js';
import type { Ability, AbilityDefinition } from '../../catalog/ability.js';
import type { Listing } from '../../catalog/listing.js';
import type { Origin } from '../../catalog/origin.js';
import type { Snapshot } from '../../catalog/snapshot.js';
import { asObject, asStrings } from '../../util/json.js';
import type { PreparedCall, Source } from '../source.js';
import { writeGuard } from '../write-guard.js';
import type { McpLink } from './link.js';
import { OFFICIAL_TOOLS, readAbilitiesBehind, runAbilityBehind } from './official-adapter.js';
import { resultValue } from './results.js';

/** The key in `meta` under which a definition says what its server calls it. */
const UPSTREAM_NAME = 'wp-abilities/upstream';

/** Another MCP server's tools, as abilities in one namespace. */
export class McpSource implements Source {
  readonly origin: Origin;
  readonly #namespace: string;
  readonly #link: McpLink;

  constructor(namespace: string, link: McpLink) {
    this.origin = { name: `server ${namespace}`, server: namespace };
    this.#namespace = namespace;
    this.#link = link;
  }

  async load(_previous: Snapshot | undefined, signal?: AbortSignal): Promise<Listing> {
    const tools = (await this.#link.listTools(signal)).filter(
      (tool): tool is Tool => typeof tool?.name === 'string',
    );
    const isOfficial = OFFICIAL_TOOLS.every((wanted) => tools.some(({ name }) => name === wanted));
    const behind = isOfficial ? await readAbilitiesBehind(this.#link, signal) : [];
    const plain = isOfficial ? tools.filter(({ name }) => !OFFICIAL_TOOLS.includes(name)) : tools;
    return {
      abilities: [
        ...plain.map((tool) => this.#fromTool(tool)),
        ...behind.map((each) => this.#fromAbility(each)),
      ],
      categories: [{ slug: this.#namespace, label: `Tools of the server ${this.#namespace}` }],
    };
  }

  prepare({ meta }: Ability, input: unknown): PreparedCall {
    const { tool, ability } = asObject(meta[UPSTREAM_NAME]);
    return {
      send: async (_, signal) => {
        await writeGuard.getStore()?.permit({ isElsewhere: true });
        const value = ability
          ? await runAbilityBehind(this.#link, String(ability), input, signal)
          : resultValue(await this.#link.callTool(String(tool), input, signal));
        return { value };
      },
    };
  }

  #fromTool({ name, title, description, inputSchema, outputSchema, annotations }: Tool): AbilityDefinition {
    const { title: olderTitle, ...hints } = asObject(annotations);
    // MCP gives destructiveHint a meaning only where readOnlyHint is false.
    if (hints.readOnlyHint === true) hints.destructiveHint = false;
    return {
      name: `${this.#namespace}/${name.replace(/[^\w.-]|^\./g, '-')}`,
      label: asStrings([title, olderTitle])[0],
      description,
      category: this.#namespace,
      input_schema: inputSchema,
      output_schema: outputSchema,
      meta: { annotations: hints, [UPSTREAM_NAME]: { tool: name } },
    };
  }

  #fromAbility(definition: AbilityDefinition): AbilityDefinition {
    // These speak of the other site's REST API and users, and would be held against this one's.
    const { show_in_rest, capability, ...meta } = asObject(definition.meta);
    return {
      ...definition,
      name: `${this.#namespace}/${definition.name}`,
      category: this.#namespace,
      meta: { ...meta, [UPSTREAM_NAME]: { ability: definition.name } },
    };
  }
}
