import { AbilityTools, alwaysLoaded } from './common/ability-tool.js';
import { runTools } from './common/run-tools.js';
import { siteInfoTool } from './common/site-info.js';
import type { Surface, SurfaceContext } from './surface.js';

/** The most tools that each takes, the lowest first. */
const CLIENT_LIMITS = { Cursor: 40, 'VS Code': 128, Gemini: 512 };

/** Every visible ability as a tool of its own, for small catalogues and for clients that defer tools themselves. */
export function directSurface({ session }: SurfaceContext): Surface {
  const abilityTools = new AbilityTools(session);
  let warned = 0;
  return {
    usage: 'Each ability is a tool of its own. For many items at once, or a dry run, use the run tools.',
    needsCatalog: true,
    tools(view) {
      const always = [siteInfoTool(session), ...runTools(session)].map(alwaysLoaded);
      const tools = [...always, ...abilityTools.of(view?.abilities ?? [])];
      const passed = Object.entries(CLIENT_LIMITS).filter(([, limit]) => tools.length > limit);
      if (passed.length > warned) {
        const limits = passed.map(([client, limit]) => `${client} (${limit})`).join(', ');
        session.services.warn(
          `${tools.length} tools are past the limit of ${limits}. Narrow them with filters, or use --surface search.`,
        );
      }
      warned = passed.length;
      return tools;
    },
  };
}
