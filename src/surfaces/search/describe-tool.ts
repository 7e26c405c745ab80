import { fitsBudget, mostFitting } from '../../results/tokens.js';
import { usualNextSteps } from '../../sessions/finding.js';
import { AdapterError } from '../../util/errors.js';
import type { JsonObject } from '../../util/json.js';
import { oneLine } from '../../util/text.js';
import { describeAbility } from '../common/card.js';
import { HINTS, ownTool } from '../common/own-tool.js';
import { abilityName, listOf, text } from '../common/parameters.js';
import type { SurfaceSession } from '../session.js';
import type { Tool } from '../surface.js';

const MAX_NAMES = 50;
/** A card that gets less than this says too little to be of use. */
const LEAST_TOKENS = 400;
/** For the list's own punctuation, and the note of what is left out. */
const RESERVED_TOKENS = 80;

export function describeTool(session: SurfaceSession): Tool {
  return ownTool(session, {
    name: 'describe_abilities',
    description: 'Full guidance and the input schema of abilities.',
    annotations: HINTS.read,
    parameters: {
      names: listOf(abilityName(), MAX_NAMES),
      path: text().optional().describe('Opens a part of an outlined schema'),
    },
    call: async ({ names, path, site }) => ({
      body: await describeAll(session, [...new Set(names)], path, site),
    }),
  });
}

async function describeAll(
  session: SurfaceSession,
  names: readonly string[],
  path?: string,
  siteName?: string,
) {
  if (names.length === 0) throw new AdapterError('invalid_arguments', 'names: give at least one ability');
  const site = session.site(siteName);
  const view = await session.view(site);
  const { settings } = session;
  const room = settings.maxResultTokens - RESERVED_TOKENS;
  const describeEach = async (maxTokens: number): Promise<JsonObject[]> => {
    const settled = await Promise.allSettled(
      names.map(async (name) => {
        const ability = view.require(name);
        const usuallyNext = await usualNextSteps(session, site, view, ability);
        return describeAbility(ability, { settings, maxTokens, path, usuallyNext });
      }),
    );
    const [first] = settled;
    if (first?.status === 'rejected' && settled.every(({ status }) => status === 'rejected'))
      throw first.reason;
    return settled.map((outcome, at) => {
      if (outcome.status === 'fulfilled') return outcome.value;
      const { code, message, hint } = outcome.reason;
      return { name: oneLine(names[at] ?? '', 100), error: { code, message, hint } };
    });
  };

  const generous = await describeEach(room);
  if (await fitsBudget({ abilities: generous }, settings.maxResultTokens)) return { abilities: generous };
  const cards = await describeEach(Math.min(room, Math.max(LEAST_TOKENS, room / names.length)));
  const answer = (count: number) => ({
    abilities: cards.slice(0, count),
    note:
      count < cards.length ? `Only the first ${count} fit. Ask for the others in another call.` : undefined,
  });
  return mostFitting(cards.length, answer, settings.maxResultTokens);
}
