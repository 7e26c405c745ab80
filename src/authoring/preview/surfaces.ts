import type { Ability } from '../../catalog/ability.js';
import { toolName } from '../../catalog/names.js';
import { type TokenCounter, toModelText } from '../../results/tokens.js';
import { Connection } from '../../surfaces/connection.js';
import { SURFACES, type SurfaceName } from '../../surfaces/registry.js';
import type { SurfaceSession } from '../../surfaces/session.js';
import { asObject, type JsonObject } from '../../util/json.js';

/** One thing that an agent reads: a tool's definition, or what a call of that tool answers. */
export interface Sighting {
  readonly tool: string;
  readonly arguments?: JsonObject;
  readonly shown: unknown;
  readonly tokens: number;
}

export interface SurfacePreview {
  readonly surface: SurfaceName;
  /** What every conversation pays for the surface's instructions and tools. */
  readonly connectTokens: number;
  readonly sightings: readonly Sighting[];
}

/** How an agent asks each discovery tool about an ability. None of these calls runs it. */
const LOOKUPS: Readonly<Record<string, (ability: Ability) => JsonObject>> = {
  search_abilities: ({ name }) => ({ query: name, limit: 1 }),
  describe_abilities: ({ name }) => ({ names: [name] }),
  search: ({ name }) => ({ code: `return abilities.describe(${JSON.stringify(name)})` }),
  'mcp-adapter-get-ability-info': ({ name }) => ({ ability_name: name }),
};

async function previewSurface(
  session: SurfaceSession,
  surface: SurfaceName,
  ability: Ability,
  countTokens: TokenCounter,
): Promise<SurfacePreview> {
  const connection = await Connection.open(session, surface);
  const spellings = [ability.name, toolName(ability.name, session.settings.maxNameLength)].map(
    (name) => `"${name}"`,
  );
  const concerns = (text: string) => spellings.some((name) => text.includes(name));
  const tools = await connection.listTools();
  const sightings: Sighting[] = [];
  for (const definition of tools) {
    const tool = definition.name;
    const listed = toModelText(definition);
    if (concerns(listed)) sightings.push({ tool, shown: definition, tokens: countTokens(listed) });
    const args = LOOKUPS[tool]?.(ability);
    const answer = args && (await connection.callTool(tool, args, { client: 'preview' }));
    const text = String(asObject(answer?.content[0]).text);
    if (answer && !answer.isError && concerns(text))
      sightings.push({ tool, arguments: args, shown: JSON.parse(text), tokens: countTokens(text) });
  }
  return { surface, connectTokens: countTokens(connection.instructions + toModelText(tools)), sightings };
}

/** What each surface really answers, read through a connection as a client would. */
export async function previewSurfaces(
  session: SurfaceSession,
  ability: Ability,
  countTokens: TokenCounter,
): Promise<SurfacePreview[]> {
  const previews: SurfacePreview[] = [];
  for (const surface of Object.keys(SURFACES) as SurfaceName[])
    previews.push(await previewSurface(session, surface, ability, countTokens));
  return previews;
}
