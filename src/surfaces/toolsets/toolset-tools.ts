import type { Ability } from '../../catalog/ability.js';
import { toolName } from '../../catalog/names.js';
import type { View } from '../../policy/view.js';
import { mostFitting } from '../../results/tokens.js';
import { requireGroup } from '../../sessions/finding.js';
import { AdapterError } from '../../util/errors.js';
import type { JsonObject } from '../../util/json.js';
import { groupSummary } from '../common/groups.js';
import { listed } from '../common/listing.js';
import { HINTS, ownTool } from '../common/own-tool.js';
import { text } from '../common/parameters.js';
import type { SurfaceSession } from '../session.js';
import type { Tool } from '../surface.js';
import { membersOf, type WorkingSet } from './working-set.js';

const SIGNATURE_LENGTH = 250;

/** Some clients never list the tools again, so an entry says enough to use a run tool. */
export function toolsetEntry({ settings }: SurfaceSession, ability: Ability, attached: boolean): JsonObject {
  return {
    ...listed(ability, SIGNATURE_LENGTH),
    tool: attached ? toolName(ability.name, settings.maxNameLength) : undefined,
  };
}

export function toolsetTools(session: SurfaceSession, set: WorkingSet): Tool[] {
  const toolset = text().describe('From list_toolsets');
  const cursor = text().optional();
  const open = async (typed: string, site: string | undefined) => {
    const view = await session.view(session.site(site));
    return { view, name: requireGroup(view, typed) };
  };
  const contents = (view: View, name: string, from: string | undefined, head: JsonObject) => {
    const attached = new Set(set.members(view, session.settings.maxTools));
    const entries = membersOf(view, name).map(
      (ability) => () => toolsetEntry(session, ability, attached.has(ability)),
    );
    return page(session, entries, from, (tools) => ({
      toolset: name,
      enabled: set.has(name),
      ...head,
      tools,
    }));
  };

  return [
    ownTool(session, {
      name: 'list_toolsets',
      description: "List the site's toolsets: groups of abilities that can be attached as tools.",
      annotations: HINTS.read,
      parameters: { cursor },
      async call({ cursor, site }) {
        const view = await session.view(session.site(site));
        const entries = [...view.groups].map(([name, tools]) => () => ({
          name,
          description: groupSummary(view, name),
          tools,
          enabled: set.has(name),
        }));
        return page(session, entries, cursor, (toolsets) => ({ toolsets }));
      },
    }),
    ownTool(session, {
      name: 'get_toolset_tools',
      description: 'List the abilities of a toolset with their signatures, without attaching them.',
      annotations: HINTS.read,
      parameters: { toolset, cursor },
      async call({ toolset, cursor, site }) {
        const { view, name } = await open(toolset, site);
        return contents(view, name, cursor, {});
      },
    }),
    ownTool(session, {
      name: 'enable_toolset',
      description: "Attach a toolset's abilities as tools, and list them.",
      annotations: HINTS.read,
      parameters: { toolset },
      async call({ toolset, site }) {
        const { view, name } = await open(toolset, site);
        set.enable(name);
        const { maxTools } = session.settings;
        const isFull = set.members(view, maxTools + 1).length > maxTools;
        const note = isFull
          ? `At most ${maxTools} are attached, the newest first. The run tools reach all.`
          : undefined;
        return contents(view, name, undefined, { note });
      },
    }),
    ownTool(session, {
      name: 'disable_toolset',
      description: "Detach a toolset's tools.",
      annotations: HINTS.read,
      parameters: { toolset },
      async call({ toolset, site }) {
        const { name } = await open(toolset, site);
        set.disable(name);
        return { body: { toolset: name, enabled: false } };
      },
    }),
  ];
}

const MAX_PAGE_LENGTH = 200;

async function page(
  session: SurfaceSession,
  entries: readonly (() => JsonObject)[],
  cursor = '0',
  wrap: (items: JsonObject[]) => JsonObject,
) {
  if (!/^\d{1,7}$/.test(cursor))
    throw new AdapterError('cursor_expired', 'That cursor is not from this list.');
  const start = Number(cursor);
  const items = entries.slice(start, start + MAX_PAGE_LENGTH).map((make) => make());
  const answer = (count: number) => ({
    ...wrap(items.slice(0, count)),
    next_cursor: start + count < entries.length ? String(start + count) : undefined,
  });
  return { body: await mostFitting(items.length, answer, session.settings.maxResultTokens) };
}
