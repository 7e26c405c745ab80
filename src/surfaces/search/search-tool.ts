import { createHash } from 'node:crypto';
import { EFFECTS } from '../../catalog/ability.js';
import { mostFitting } from '../../results/tokens.js';
import { type FindRequest, type Found, findAbilities } from '../../sessions/finding.js';
import { AdapterError } from '../../util/errors.js';
import type { JsonObject } from '../../util/json.js';
import { LRUCache } from '../../util/lru-cache.js';
import { groupList } from '../common/groups.js';
import { listed } from '../common/listing.js';
import { HINTS, ownTool } from '../common/own-tool.js';
import { oneOf, positive, text } from '../common/parameters.js';
import type { SurfaceContext, Tool } from '../surface.js';

export const DEFAULT_LIMIT = 5;
const MAX_LIMIT = 100;
/** Room for the signature of the first hit, the second, and so on. */
const SIGNATURE_LENGTHS = [450, 250, 200];
const NEAREST_SHOWN = 3;

export function searchTool({ session, opening }: SurfaceContext): Tool {
  const groups = groupList(opening, 170);
  /** So that a cursor works without its query. It saves an error, and nothing depends on it. */
  const asked = new LRUCache<string, FindRequest>({ max: 50 });
  return ownTool(session, {
    name: 'search_abilities',
    description: `Find what this WordPress site can do. The best hits are ready to run.${groups && ` Groups: ${groups}.`}`,
    annotations: HINTS.read,
    parameters: {
      query: text().optional().describe('The task in plain words; omit to browse'),
      group: text().optional(),
      effect: oneOf(EFFECTS),
      limit: positive().optional(),
      cursor: text().optional(),
    },
    call: async ({ limit = DEFAULT_LIMIT, cursor, ...given }, { signal }) => {
      const givenTag = tagOf(given);
      const [, start = '0', tag = givenTag] = /^s(\d{1,7})-(\w+)$/.exec(cursor ?? '') ?? [];
      const request = tag === givenTag ? given : asked.get(tag);
      if (!request || (cursor && start === '0')) {
        throw new AdapterError('cursor_expired', 'That cursor is not from this search.', {
          hint: 'Repeat the query, group and effect beside it, or leave it out.',
        });
      }
      asked.set(tag, request);
      const found = await findAbilities(session, { ...request, signal });
      const page = (count: number) => searchAnswer(found, request, Number(start), count);
      return { body: await mostFitting(Math.min(limit, MAX_LIMIT), page, session.settings.maxResultTokens) };
    },
  });
}

/** One page of what was found, as an agent reads it. */
export function searchAnswer(found: Found, request: FindRequest, start: number, count: number): JsonObject {
  const { hits, noMatch, notes, view, site, advice } = found;
  const problem = site.catalog.problem && `This is the last known catalogue. ${site.catalog.problem.message}`;
  const note = [...notes, problem].filter(Boolean).join(' ') || undefined;
  if (noMatch || hits.length === 0) {
    const filtered = request.group || request.effect ? ' Try without group and effect.' : '';
    return {
      results: [],
      no_match: true,
      nearest:
        hits.length > 0 ? hits.slice(0, NEAREST_SHOWN).map(({ ability }) => listed(ability)) : undefined,
      hint: `Nothing here seems to do that.${filtered} ${advice ?? `Groups: ${groupList(view, 500) || 'none'}.`}`,
      note,
    };
  }
  const end = start + count;
  const ranked = request.query && start === 0;
  return {
    results: hits
      .slice(start, end)
      .map(({ ability }, rank) => listed(ability, ranked ? SIGNATURE_LENGTHS[rank] : 0)),
    total: request.query ? undefined : hits.length,
    next_cursor: end < hits.length ? `s${end}-${tagOf(request)}` : undefined,
    note,
  };
}

function tagOf({ query, group, effect, site }: FindRequest): string {
  return createHash('sha256')
    .update(JSON.stringify([query, group, effect, site]))
    .digest('hex')
    .slice(0, 6);
}
