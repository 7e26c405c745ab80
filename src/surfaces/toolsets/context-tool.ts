import type { Ability } from '../../catalog/ability.js';
import { mostFitting } from '../../results/tokens.js';
import { findAbilities } from '../../sessions/finding.js';
import { messageOf } from '../../util/errors.js';
import { HINTS, ownTool } from '../common/own-tool.js';
import { text } from '../common/parameters.js';
import { searchAnswer } from '../search/search-tool.js';
import type { SurfaceSession } from '../session.js';
import type { Tool } from '../surface.js';
import { toolsetEntry } from './toolset-tools.js';
import type { WorkingSet } from './working-set.js';

const CHOSEN = 6;
const RECENT_CALLS = 3;

export function contextTool(session: SurfaceSession, set: WorkingSet): Tool {
  return ownTool(session, {
    name: 'set_context',
    description:
      'Say what you are about to do. The best few abilities for it become tools, in place of the last few.',
    annotations: HINTS.read,
    parameters: { task: text().describe('One sentence') },
    async call({ task, site }, { signal }) {
      // If this throws or finds nothing, the set stays as it was.
      const found = await findAbilities(session, { query: task, site, signal });
      if (found.noMatch || found.hits.length === 0)
        return { body: searchAnswer(found, { query: task }, 0, CHOSEN) };
      const best = found.hits
        .slice(0, Math.min(CHOSEN, session.settings.maxTools))
        .map(({ ability }) => ability);
      set.choose(best);
      const answer = (count: number) => ({
        tools: best.slice(0, count).map((ability) => toolsetEntry(session, ability, true)),
      });
      return { body: await mostFitting(best.length, answer, session.settings.maxResultTokens) };
    },
  });
}

/** Chooses the abilities that were just used, and those nearest to them. It does nothing until another has run. */
export function followRecentCalls(session: SurfaceSession, set: WorkingSet): () => Promise<void> {
  const [site] = session.sites;
  let followed = site.recent;
  return async () => {
    if (site.recent === followed || !site.catalog.snapshot) return;
    followed = site.recent;
    const view = session.viewOf(site, site.catalog.snapshot);
    const recent = [...new Set(followed)]
      .slice(0, RECENT_CALLS)
      .flatMap((name): Ability | [] => view.lookup(name) ?? []);
    try {
      const { hits } = await findAbilities(session, { query: recent.map(({ label }) => label).join(' ') });
      set.choose(
        [...new Set([...recent, ...hits.map(({ ability }) => ability)])].slice(0, RECENT_CALLS + CHOSEN),
      );
    } catch (error) {
      session.services.warn(`The attached tools stay as they are, since ranking failed: ${messageOf(error)}`);
    }
  };
}
