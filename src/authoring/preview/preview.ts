import type { Ability, Effect, EffectBasis } from '../../catalog/ability.js';
import type { AccessVerdict } from '../../policy/access.js';
import type { Verdict } from '../../policy/decide.js';
import type { View } from '../../policy/view.js';
import { loadTokenCounter, type TokenCounter, toModelText } from '../../results/tokens.js';
import { type Change, compileSchema, DIALECTS, type Dialect, SchemaError } from '../../schema/index.js';
import { findAbilities } from '../../sessions/finding.js';
import { abilityTool } from '../../surfaces/common/ability-tool.js';
import { SurfaceSession } from '../../surfaces/session.js';
import { AdapterError } from '../../util/errors.js';
import type { JsonObject } from '../../util/json.js';
import { entryFor } from '../export/entry.js';
import { providerFor } from '../export/providers.js';
import { previewSurfaces, type SurfacePreview } from './surfaces.js';

export interface PreviewOptions {
  /** A task in plain words, for which the ability should be found. */
  readonly query?: string | undefined;
  /** Narrower sessions by name, such as profiles, to tell which of them see the ability. */
  readonly audiences?: ReadonlyMap<string, SurfaceSession> | undefined;
}

export type DialectPreview =
  | {
      readonly dialect: Dialect;
      readonly tool: JsonObject;
      readonly tokens: number;
      readonly repairs: readonly Change[];
    }
  | { readonly dialect: Dialect; readonly leftOut: string };

export interface Ranking {
  readonly query: string;
  /** From 1. Null if the search does not offer the ability. */
  readonly rank: number | null;
  /** The best of the other hits. */
  readonly rivals: readonly string[];
}

export interface Preview {
  readonly version: 1;
  readonly name: string;
  readonly effect: Effect;
  readonly effectBasis: EffectBasis;
  readonly effectReason: string;
  readonly verdict: Verdict;
  readonly access: AccessVerdict;
  readonly audiences: Readonly<Record<string, Verdict>>;
  /** Whether each role passes the permission callback with an empty input. Known only with `--plugin`. */
  readonly roles?: Readonly<Record<string, boolean>> | undefined;
  readonly dialects: readonly DialectPreview[];
  readonly surfaces: readonly SurfacePreview[];
  readonly ranking?: Ranking | undefined;
  /** What a search for the ability's own summary also finds. */
  readonly confusedWith: readonly string[];
}

const RIVALS_SHOWN = 3;

const UNLISTED_CAUSES = `If you registered it, WordPress may have rejected it (its category is not registered, or the call is not on wp_abilities_api_init), or meta.show_in_rest is not true. REST cannot tell these apart; --plugin DIR can.`;

/** The same caller, with other settings. */
function withSettings(session: SurfaceSession, changes: Partial<SurfaceSession['settings']>): SurfaceSession {
  const { caller, sites, services } = session;
  const settings = { ...session.settings, ...changes };
  // What is wrong with other abilities is not this preview's business.
  return new SurfaceSession({ caller, sites, settings: () => settings }, { ...services, warn: () => {} });
}

/** The ability as a tool of its own, in one provider's format. */
export function previewDialect(
  session: SurfaceSession,
  ability: Ability,
  dialect: Dialect,
  countTokens: TokenCounter,
): DialectPreview {
  try {
    const { definition } = abilityTool(withSettings(session, { dialect }), ability);
    const tool = providerFor(dialect).tool(entryFor(ability, definition, dialect));
    const { changes } = compileSchema(ability.inputSchema, { dialect, fixed: ability.fixedArguments });
    return { dialect, tool, tokens: countTokens(toModelText(tool)), repairs: changes };
  } catch (error) {
    if (error instanceof SchemaError) return { dialect, leftOut: error.message };
    throw error;
  }
}

async function rankFor(session: SurfaceSession, { name }: Ability, query: string): Promise<Ranking> {
  const { hits, noMatch } = await findAbilities(session, { query });
  const names = noMatch ? [] : hits.map(({ ability }) => ability.name);
  const rivals = names.filter((other) => other !== name).slice(0, RIVALS_SHOWN);
  return { query, rank: names.indexOf(name) + 1 || null, rivals };
}

function unlisted(view: View, name: string): AdapterError {
  const { code, message, hint = '' } = view.notFound(name);
  return new AdapterError(code, message, {
    hint: `${hint.endsWith('?') ? hint : ''} ${UNLISTED_CAUSES}`.trim(),
  });
}

/** Everything that an agent would be shown of one ability. Nothing is run. */
export async function previewAbility(
  session: SurfaceSession,
  name: string,
  options: PreviewOptions = {},
): Promise<Preview> {
  const { query, audiences = new Map<string, SurfaceSession>() } = options;
  const [site] = session.sites;
  const snapshot = await site.catalog.read('reloaded');
  const view = session.viewOf(site, snapshot);
  const ability = view.lookup(name);
  if (!ability) throw unlisted(view, name);
  const countTokens = await loadTokenCounter();
  return {
    version: 1,
    name: ability.name,
    effect: ability.effect,
    effectBasis: ability.effectBasis,
    effectReason: ability.effectReason,
    verdict: view.verdict(ability),
    access: view.access(ability),
    audiences: Object.fromEntries(
      [...audiences].map(([label, other]) => [label, other.viewOf(site, snapshot).verdict(ability)]),
    ),
    dialects: DIALECTS.map((dialect) => previewDialect(session, ability, dialect, countTokens)),
    surfaces: await previewSurfaces(withSettings(session, {}), ability, countTokens),
    ranking: query ? await rankFor(session, ability, query) : undefined,
    confusedWith: (await rankFor(session, ability, ability.card.summary)).rivals,
  };
}
