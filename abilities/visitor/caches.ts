import type { ActivePack } from '../../src/packs/active.js';
import { AdapterError, messageOf } from '../../src/util/errors.js';
import { asObject, asStrings } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { COMPANION_ROUTE, hasCompanion } from '../support/companion.js';
import { defineAbility } from '../support/define.js';
import { list, object, string } from '../support/schema.js';

/** The names of the plugins whose caches were cleared, and a sentence for each cache that was not. */
export interface Clearing {
  readonly cleared: string[];
  readonly notCleared: string[];
}

/** Clears the builders' caches if asked to, and then the page caches. Never rejects. */
export async function clearCaches(withBuilders: boolean, context: AbilityContext): Promise<Clearing> {
  const result: Clearing = { cleared: [], notCleared: [] };
  // The companion lists this feature only while a plugin that it can clear is active. It knows only the shipped packs.
  const isLeftToCompanion = ({ cache }: ActivePack) =>
    hasCompanion(context, 'caches') && cache?.php !== undefined;
  const clearByRoutes = async (kind: string) => {
    for (const pack of context.site.packs.filter(
      (each) => each.cache?.kind === kind && !isLeftToCompanion(each),
    )) {
      const obstacle = await clearByRoute(pack, context);
      if (obstacle) result.notCleared.push(`The cache of ${pack.name} was not cleared: ${obstacle}`);
      else result.cleared.push(pack.name);
    }
  };
  if (withBuilders) await clearByRoutes('builder');
  if (hasCompanion(context, 'caches')) {
    const request = {
      route: `${COMPANION_ROUTE}/caches`,
      method: 'POST',
      body: { builders: withBuilders },
    } as const;
    const answer = await context.rest.request(request).then(
      ({ body }) => asObject(body),
      (error) => ({ cleared: [], not_cleared: [`The caches were not cleared: ${messageOf(error)}`] }),
    );
    result.cleared.push(...asStrings(answer.cleared));
    result.notCleared.push(...asStrings(answer.not_cleared));
  }
  await clearByRoutes('page');
  return result;
}

/** Gives the reason if it could not be cleared. */
async function clearByRoute(pack: ActivePack, { rest, caller }: AbilityContext): Promise<string | undefined> {
  if (caller.isPluginOff(pack)) return 'an administrator has switched that plugin off for agents.';
  if (!pack.cache?.request) return 'only the companion plugin can do that.';
  return rest.request(pack.cache.request).then(
    () => undefined,
    (error) =>
      error.status === 403 ? 'it takes an administrator, or the companion plugin.' : messageOf(error),
  );
}

export const clearCache = defineAbility<Record<string, never>>({
  name: 'wp/clear-cache',
  label: 'Clear the caches',
  description:
    "Clears the site's page cache and its page builder's cache, so that visitors get fresh pages. A write does this by itself.",
  category: 'wp-content',
  effect: 'write',
  idempotent: true,
  capability: 'publish_posts',
  input: {},
  output: object({ cleared: list(undefined, string()), not_cleared: list(undefined, string()) }),
  ai: {
    use_when: 'Visitors see an old version of a page that was changed in some other way.',
    examples: [{}],
    errors: { cache_not_cleared: 'No cache could be cleared from here.' },
    keywords: ['purge', 'flush', 'empty', 'stale', 'old version', 'not updating', 'regenerate css'],
  },
  // A cache is not a record, so there is no step to verify or to undo.
  plan: async (_, context) => ({
    steps: [],
    summary: 'It clears the caches.',
    async result() {
      const { cleared, notCleared } = await clearCaches(true, context);
      const hint = `A person can clear it in ${context.site.adminUrl}.`;
      if (cleared.length === 0 && notCleared.length > 0)
        throw new AdapterError('cache_not_cleared', notCleared.join(' '), { hint });
      const note =
        "No cache plugin that we know is active. A host's cache or a CDN cannot be cleared from here.";
      return {
        cleared,
        not_cleared: notCleared.length > 0 ? notCleared : undefined,
        note: cleared.length > 0 ? undefined : note,
      };
    },
  }),
});
