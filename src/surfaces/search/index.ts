import { runTools } from '../common/run-tools.js';
import { siteInfoTool } from '../common/site-info.js';
import type { Surface, SurfaceContext, Tool } from '../surface.js';
import { describeTool } from './describe-tool.js';
import { searchTool } from './search-tool.js';

/** The default: three tools to orient and discover, and one to run each effect, however large the site. */
export function searchSurface(context: SurfaceContext): Surface {
  const discovery = discoveryTools(context);
  return {
    usage: 'Find an ability with search_abilities, then run it with the tool for its effect.',
    tools: () => [...discovery, ...runTools(context.session)],
  };
}

export function discoveryTools(context: SurfaceContext): Tool[] {
  return [siteInfoTool(context.session), searchTool(context), describeTool(context.session)];
}
