import type { AbilityDefinition } from '../../catalog/ability.js';
import { SiteError } from '../../util/errors.js';
import { asObject, asStrings } from '../../util/json.js';
import type { McpLink } from './link.js';
import { resultValue } from './results.js';

const DISCOVER = 'mcp-adapter-discover-abilities';
const DESCRIBE = 'mcp-adapter-get-ability-info';
const EXECUTE = 'mcp-adapter-execute-ability';

/** WordPress's own MCP adapter lists these three tools, and keeps its abilities behind them. */
export const OFFICIAL_TOOLS: readonly string[] = [DISCOVER, DESCRIBE, EXECUTE];

/** Each ability behind the three tools, so that it gets its own effect, schema and verdict. */
export async function readAbilitiesBehind(link: McpLink, signal?: AbortSignal): Promise<AbilityDefinition[]> {
  const ask = async (tool: string, args: object) =>
    asObject(resultValue(await link.callTool(tool, args, signal)));
  const { abilities } = await ask(DISCOVER, {});
  const described = Object.values(abilities ?? []).map(async (item: unknown) => {
    const [name] = asStrings(asObject(item).name);
    if (!name) return [];
    const details = await ask(DESCRIBE, { ability_name: name }).catch((error) => {
      if (error instanceof SiteError && error.fault === 'refused') return {};
      throw error;
    });
    return [{ ...asObject(item), ...details, name }];
  });
  return (await Promise.all(described)).flat();
}

export async function runAbilityBehind(link: McpLink, name: string, input: unknown, signal?: AbortSignal) {
  const value = resultValue(
    await link.callTool(EXECUTE, { ability_name: name, parameters: input ?? {} }, signal),
  );
  const { success, data } = asObject(value);
  return success === true ? data : value;
}
