import * as z from 'zod';
import { EFFECTS, type Effect } from '../../catalog/ability.js';
import { loadTokenCounter, toModelText } from '../../results/tokens.js';
import { DIALECTS } from '../../schema/index.js';
import { findAbilities } from '../../sessions/finding.js';
import { searchAnswer } from '../../surfaces/search/search-tool.js';
import { pluginOf } from './abilities.js';
import { endpoint, viewpoint } from './endpoint.js';

const HITS_IN_ANSWER = 5;
const MAX_SUGGESTIONS_TRIED = 3;

export const findings = endpoint({ site: viewpoint.site }, async (workbench, input) => {
  const { adapter, analyses, plugin } = workbench;
  const { view } = await workbench.look(input);
  return analyses.lint(view.snapshot, adapter.settings, plugin?.inspected);
});

export const costs = endpoint({ ...viewpoint, dialect: z.enum(DIALECTS) }, async (workbench, input) => {
  const { session, view } = await workbench.look(input);
  const tokens = await workbench.analyses.costs(session, view.abilities, input.dialect);
  const connection = await workbench.adapter.connect('search', session);
  const listing = connection.instructions + toModelText(await connection.listTools());
  return {
    connectTokens: (await loadTokenCounter())(listing),
    leftOut: view.abilities.length - tokens.size,
    abilities: [...tokens].map(([ability, cost]) => ({
      name: ability.name,
      plugin: pluginOf(ability, view.snapshot),
      group: ability.groups[0],
      tokens: cost,
    })),
  };
});

export const search = endpoint(
  { ...viewpoint, query: z.string(), effect: z.enum(EFFECTS).optional() },
  async (workbench, { profile, ...input }, signal) => {
    const request = { ...input, explain: true, signal };
    const found = await findAbilities(workbench.session(profile), request);
    const { next_cursor, ...answer } = searchAnswer(found, request, 0, HITS_IN_ANSWER);
    const { noMatch, notes, evidence, view } = found;
    const candidates = (evidence?.candidates ?? []).map((candidate) => {
      const ability = view.lookup(candidate.name);
      return { ...candidate, effect: ability?.effect, summary: ability?.card.summary };
    });
    return { noMatch, notes, answer, evidence: evidence && { ...evidence, candidates } };
  },
);

/** Queries to start from: the label of a read and of a write of this source, each tried to find its ability. */
export const suggestions = endpoint(viewpoint, async (workbench, input, signal) => {
  const { session, view } = await workbench.look(input);
  const suggest = async (effect: Effect): Promise<string[]> => {
    const candidates = view.abilities.filter((each) => each.effect === effect && each.label.includes(' '));
    for (const { name, label } of candidates.slice(0, MAX_SUGGESTIONS_TRIED)) {
      const query = label.toLowerCase();
      const { hits, noMatch } = await findAbilities(session, { query, site: input.site, signal });
      if (!noMatch && hits[0]?.ability.name === name) return [query];
    }
    return [];
  };
  return { queries: [...(await suggest('read')), ...(await suggest('write'))] };
});
