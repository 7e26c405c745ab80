import { AbilityTools } from '../common/ability-tool.js';
import { runTools } from '../common/run-tools.js';
import { siteInfoTool } from '../common/site-info.js';
import { describeTool } from '../search/describe-tool.js';
import type { Surface, SurfaceContext } from '../surface.js';
import { contextTool, followRecentCalls } from './context-tool.js';
import { toolsetTools } from './toolset-tools.js';
import { WorkingSet } from './working-set.js';

/** The agent attaches groups or single abilities as real tools. The one surface whose list a call can change. */
export function toolsetsSurface({ session }: SurfaceContext): Surface {
  const set = new WorkingSet();
  const abilityTools = new AbilityTools(session);
  const steering = [
    siteInfoTool(session),
    contextTool(session, set),
    ...toolsetTools(session, set),
    describeTool(session),
  ];
  const follow = followRecentCalls(session, set);
  return {
    usage: 'Call set_context with your task, or enable a toolset. If no new tools appear, use the run tools.',
    tools: (view) => [
      ...steering,
      ...runTools(session),
      ...abilityTools.of(view ? set.members(view, session.settings.maxTools) : []),
    ],
    afterCall: async () => (session.settings.passiveContext ? follow() : undefined),
  };
}
