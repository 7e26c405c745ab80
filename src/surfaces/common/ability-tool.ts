import { CONFIRM } from '../../calls/arguments.js';
import { needsConfirmation } from '../../calls/confirmation/confirmations.js';
import type { Ability, Effect } from '../../catalog/ability.js';
import { toolName } from '../../catalog/names.js';
import { oncePerAbility } from '../../catalog/per-ability.js';
import { compileSchema, type Dialect, type JsonSchema, SchemaError } from '../../schema/index.js';
import { asObject, asStrings, type JsonObject } from '../../util/json.js';
import { clip } from '../../util/text.js';
import type { SurfaceSession } from '../session.js';
import type { SurfaceSettings, Tool, ToolDefinition } from '../surface.js';
import { HINTS, siteDescription } from './own-tool.js';
import { parseEmbedded, readWriteOptions, writeOptions } from './parameters.js';
import { runAndShape } from './run-tools.js';

export const ABILITY_META_KEY = 'wp-abilities/name';
export const ALWAYS_LOAD = { 'anthropic/alwaysLoad': true };

/** Claude Code reads no further. */
const MAX_DESCRIPTION_LENGTH = 2000;

const compiledSchemaOf = oncePerAbility(({ inputSchema, fixedArguments }, dialect: Dialect) =>
  compileSchema(inputSchema, { dialect, fixed: fixedArguments }),
);

/** An ability as a tool of its own. Throws a `SchemaError` if the dialect cannot hold its schema. */
export function abilityTool(session: SurfaceSession, ability: Ability): Tool {
  const { dialect, maxNameLength } = session.settings;
  const { name, label, effect, annotations } = ability;
  const compiled = compiledSchemaOf(ability, dialect);
  const siteKey =
    session.sites.length === 1 ? undefined : compiled.schema.properties?.site ? '_site' : 'site';
  const definition: ToolDefinition = {
    name: toolName(name, maxNameLength),
    title: label,
    description: guidance(ability),
    inputSchema: withReserved(compiled.schema, session, effect, siteKey),
    annotations: {
      ...HINTS[effect],
      idempotentHint: annotations.idempotent,
      openWorldHint: annotations.openWorld,
    },
    _meta: { [ABILITY_META_KEY]: name },
  };
  return {
    definition,
    call: (args, context) => {
      const given = Object.entries(asObject(parseEmbedded(args)));
      const reserved = (key: string | undefined) => asStrings(given.find(([name]) => name === key)?.[1])[0];
      // They are not listed, to save tokens on every tool. A dry run that was sent as input would be a real one.
      const isOption = (key: string) =>
        effect !== 'read' && key in writeOptions() && !compiled.schema.properties?.[key];
      const options = readWriteOptions(Object.fromEntries(given.filter(([key]) => isOption(key))));
      const own = given.filter(([key]) => key !== CONFIRM && key !== siteKey && !isOption(key));
      const input = compiled.restore(Object.fromEntries(own));
      // A client may have been told to always allow this tool on the strength of the effect that it was listed with.
      const ceiling = { effect, hint: () => 'Its effect has changed. List the tools again.' };
      return runAndShape(
        session,
        { name, input, ...options, site: reserved(siteKey), confirm: reserved(CONFIRM), ceiling },
        context,
      );
    },
  };
}

/** Makes each ability's tool once, and tells the operator once of each that must be left out. */
export class AbilityTools {
  readonly #session: SurfaceSession;
  #settings: SurfaceSettings | undefined;
  #made = new WeakMap<Ability, Tool | undefined>();

  constructor(session: SurfaceSession) {
    this.#session = session;
  }

  of(abilities: readonly Ability[]): Tool[] {
    if (this.#settings !== this.#session.settings) this.#made = new WeakMap();
    this.#settings = this.#session.settings;
    return abilities.flatMap((ability) => {
      if (!this.#made.has(ability)) this.#made.set(ability, this.#make(ability));
      return this.#made.get(ability) ?? [];
    });
  }

  #make(ability: Ability): Tool | undefined {
    try {
      return abilityTool(this.#session, ability);
    } catch (error) {
      if (!(error instanceof SchemaError)) throw error;
      this.#session.services.warn(`${ability.name} is not listed as a tool: ${error.message}`);
      return undefined;
    }
  }
}

/** Marks a tool for clients that defer the others behind a search of their own. */
export function alwaysLoaded({ definition, call }: Tool): Tool {
  return { call, definition: { ...definition, _meta: { ...definition._meta, ...ALWAYS_LOAD } } };
}

/** Adds the parameters that are ours to a compiled schema, in the same dialect. */
export function withReserved(
  schema: JsonSchema,
  session: SurfaceSession,
  effect: Effect,
  siteKey?: string,
): JsonSchema {
  const { settings } = session;
  const properties: JsonObject = {};
  if (siteKey) properties[siteKey] = { type: 'string', description: siteDescription(session) };
  if (needsConfirmation({ effect }, settings) && !settings.requireHuman) {
    properties[CONFIRM] = { type: 'string', description: 'From a confirmation_required error' };
  }
  if (Object.keys(properties).length === 0) return schema;
  const ours = compileSchema(
    { type: 'object', properties, additionalProperties: false },
    { dialect: settings.dialect },
  ).schema;
  const required = [...(schema.required ?? []), ...(ours.required ?? [])];
  return {
    ...schema,
    properties: { ...schema.properties, ...ours.properties },
    ...(required.length > 0 && { required }),
  };
}

function guidance({ card }: Ability): string {
  const section = (title: string, lines: readonly string[]) =>
    lines.length > 0 ? `${title}: ${lines.join(' ')}` : '';
  const parts = [
    card.deprecated ? `Deprecated${card.replacedBy ? `: use ${card.replacedBy}` : ''}.` : '',
    card.purpose,
    section('Use when', card.useWhen),
    section('Avoid when', card.avoidWhen),
    section('Side effects', card.sideEffects),
    ...card.instructions,
  ];
  return clip(parts.filter(Boolean).join('\n'), MAX_DESCRIPTION_LENGTH);
}
