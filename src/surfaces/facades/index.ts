import { runTools } from '../common/run-tools.js';
import { discoveryTools } from '../search/index.js';
import type { Surface, SurfaceContext } from '../surface.js';
import { facadeTool } from './facade-tool.js';
import { planFacades } from './plan.js';

/** A tool for each domain and effect, over the abilities that are plain and alike. Search reaches the rest. */
export function facadesSurface(context: SurfaceContext): Surface {
  const { session } = context;
  const discovery = discoveryTools(context);
  return {
    usage:
      'Use the tool for a domain where one fits. For anything else, use search_abilities and the run tools.',
    needsCatalog: true,
    tools(view) {
      const { facades = {}, maxTools } = session.settings;
      const planned = planFacades(view?.abilities ?? [], facades, maxTools);
      return [...discovery, ...runTools(session), ...planned.map((facade) => facadeTool(session, facade))];
    },
  };
}
