import { CONFIRM } from '../calls/arguments.js';
import { continueResult, shapeResult } from '../results/shape.js';
import { firstFitting } from '../results/tokens.js';
import { SchemaError } from '../schema/index.js';
import { asObject, asStrings } from '../util/json.js';
import { describeAbility, repaired } from './common/card.js';
import { ownTool } from './common/own-tool.js';
import {
  abilityInput,
  abilityName,
  parseEmbedded,
  text,
  writeOptions,
  writeRequest,
} from './common/parameters.js';
import type { SurfaceSession } from './session.js';
import type { Surface, SurfaceContext, Tool } from './surface.js';

const READS = { readOnlyHint: true, destructiveHint: false, idempotentHint: true };
const RUNS = { readOnlyHint: false, destructiveHint: true, idempotentHint: false };

const SHAPING = {
  wrap: (data: unknown) => ({ success: true, data }),
  hint: 'For the rest, call again with parameters set to {"_cursor": next_cursor}.',
};

/** The three tools of the official MCP Adapter's default server, so that prompts and permissions made for it hold. */
export function mcpAdapterSurface({ session }: SurfaceContext): Surface {
  const tools = [discoverTool(session), infoTool(session), executeTool(session)];
  return { usage: 'Discover the abilities, get the info of one, then execute it.', tools: () => tools };
}

/** It has no way to ask for a second page, so it alone is not cut to the budget. */
function discoverTool(session: SurfaceSession): Tool {
  return ownTool(session, {
    name: 'mcp-adapter-discover-abilities',
    description: "List all of the site's abilities, each with its name, label and description.",
    annotations: READS,
    parameters: {},
    async call({ site }) {
      const { abilities } = await session.view(session.site(site));
      const tools = abilities.filter(({ kind }) => kind === 'tool');
      return {
        structured: true,
        body: {
          abilities: tools.map(({ name, label, card }) => ({ name, label, description: card.purpose })),
        },
      };
    },
  });
}

function infoTool(session: SurfaceSession): Tool {
  return ownTool(session, {
    name: 'mcp-adapter-get-ability-info',
    description: "Get one ability's description and schemas.",
    annotations: READS,
    parameters: { ability_name: abilityName(), path: text().optional() },
    unlisted: ['path'],
    async call({ ability_name, path, site }) {
      const ability = (await session.view(session.site(site))).require(ability_name);
      const { settings } = session;
      const card = await describeAbility(ability, {
        settings,
        maxTokens: settings.maxResultTokens * 0.8,
        path,
      });
      const { name, label, meta } = ability;
      const essentials = {
        name,
        label,
        description: card.description,
        input_schema: card.input_schema,
        note: card.note,
      };
      const output = repaired(ability.outputSchema);
      const whole = {
        ...essentials,
        output_schema: output instanceof SchemaError ? undefined : output,
        meta,
      };
      return {
        structured: true,
        body:
          (await firstFitting([whole, { ...essentials, meta }, essentials], settings.maxResultTokens)) ??
          essentials,
      };
    },
  });
}

function executeTool(session: SurfaceSession): Tool {
  return ownTool(session, {
    name: 'mcp-adapter-execute-ability',
    description: 'Run an ability with the given parameters.',
    annotations: RUNS,
    parameters: {
      ability_name: abilityName(),
      parameters: abilityInput(),
      ...writeOptions(),
      [CONFIRM]: text().optional().describe('From a confirmation_required error'),
    },
    required: ['ability_name', 'parameters'],
    async call({ ability_name: name, parameters: input, site, [CONFIRM]: confirm, ...options }, context) {
      const [cursor] = asStrings(asObject(parseEmbedded(input))._cursor);
      const shaped = cursor
        ? await continueResult(session, cursor, SHAPING)
        : await shapeResult(
            session,
            await session.runCall({ name, input, ...writeRequest(options), site, confirm }, context),
            SHAPING,
          );
      return { ...shaped, structured: true };
    },
  });
}
