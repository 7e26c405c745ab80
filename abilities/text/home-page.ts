import { within } from '../../src/util/waiting.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { textOfResponse, visitUncached } from '../visitor/fresh-copy.js';
import type { TextQuery } from './query.js';
import { Replacer } from './replacer.js';

const LOOK_FOR_MS = 8000;

/**
 * Says so if the home page shows the text. A theme or a plugin can keep it where no search reaches. The page is read as
 * the site renders it now, and not from a cache. `replacement` is not counted, though it may hold the text.
 */
export async function noteIfOnHomePage(
  query: TextQuery,
  replacement: string | undefined,
  context: AbilityContext,
): Promise<string[]> {
  const { homeUrl, adminUrl, companion } = context.site;
  const visit = async () => visitUncached(homeUrl, await context.web());
  const page = await within(
    LOOK_FOR_MS,
    visit().catch(() => undefined),
  );
  if (page?.status !== 200) return [];
  const { host } = new URL(homeUrl);
  const body = textOfResponse(page).replace(/<head\b.*?<\/head>/is, '');
  const rest = replacement?.toLowerCase().includes(query.find.toLowerCase())
    ? new Replacer({ find: replacement }, '-', host).replace(body, 'html')
    : body;
  const search = new Replacer(query, query.find, host);
  search.replace(rest, 'html');
  const [match] = search.matches;
  if (!match) return [];
  const next =
    companion.length > 0
      ? "It may be in a place that is listed here, in a plugin's own data, or a default of the theme, which wp/list-theme-settings finds."
      : `It may be a setting of the theme or a plugin, which the companion plugin would reach. A person can change it at ${adminUrl}customize.php.`;
  return [`The home page still shows it: ${JSON.stringify(match.excerpt.trim())}. ${next}`];
}
