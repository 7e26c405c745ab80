import { findAbilities } from '../../sessions/finding.js';
import { asObject, asStrings } from '../../util/json.js';
import { describeAbility } from '../common/card.js';
import { listed } from '../common/listing.js';
import type { SurfaceSession } from '../session.js';
import { declarationsOf } from './declarations.js';
import type { Method } from './protocol.js';

const SIGNATURE_LENGTH = 300;
const HITS = { usual: 5, most: 50 };

type Answerer = (args: unknown[]) => Promise<unknown>;

/** The methods of `abilities` that only read the catalogue. */
export function catalogMethods(
  session: SurfaceSession,
  site: string | undefined,
  signal: AbortSignal,
): Record<Exclude<Method, 'run'>, Answerer> {
  const view = () => session.view(session.site(site));
  return {
    async search([query, options]) {
      const { limit, group } = asObject(options);
      const { hits, noMatch } = await findAbilities(session, {
        query: asStrings(query).join(' '),
        group: asStrings(group)[0],
        site,
        signal,
      });
      const best = noMatch ? [] : hits.slice(0, Math.min(Number(limit) || HITS.usual, HITS.most));
      return best.map(({ ability }) => listed(ability, SIGNATURE_LENGTH));
    },
    async list() {
      return (await view()).abilities.map((ability) => ({ ...listed(ability), group: ability.groups[0] }));
    },
    async describe([name]) {
      return describeAbility((await view()).require(String(name)), {
        settings: session.settings,
        maxTokens: Number.POSITIVE_INFINITY,
      });
    },
    async types(names) {
      const seen = await view();
      return declarationsOf(names.flatMap(asStrings).map((name) => seen.require(name)));
    },
  };
}
