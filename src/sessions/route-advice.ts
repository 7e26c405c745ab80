import type { Ability } from '../catalog/ability.js';
import type { SearchEngine } from '../search/index.js';
import { valueAt } from '../util/json.js';
import { within } from '../util/waiting.js';
import type { Site } from './site.js';

/** After this the search answers without advice, and a later one has it. */
const WAIT_MS = 8000;
/** Hits whose score is within this share of the best are as good as it. */
const CLOSE = 0.85;
const MOST_OTHERS = 2;

/** Names the REST namespace that is off and has what a query asks for, if there is one. */
export async function routeAdvice(
  search: SearchEngine,
  site: Site,
  query: string,
): Promise<string | undefined> {
  const abilities = (await within(WAIT_MS, site.catalog.turnedOff())) ?? [];
  if (abilities.length === 0) return undefined;
  const { hits, noMatch } = await search.search({
    abilities,
    accept: () => true,
    query,
    without: ['meaning'],
  });
  const best = hits[0]?.score ?? 0;
  const closeHits = hits.filter(({ score }) => score >= best * CLOSE).map(({ ability }) => ability);
  const offered = closeHits.find(({ meta }) => valueAt(meta, 'route.offered'));
  const pack =
    offered && site.catalog.snapshot?.packs.find(({ routes }) => routes?.namespace === namespaceOf(offered));
  if (pack && !noMatch)
    return `${pack.name} seems to have it, and its routes are turned off. An admin turns them on with --routes auto, or with --routes ${namespaceOf(offered)} for all of them.`;

  const close = closeHits.map(namespaceOf);
  // A plugin gives a version to the API that it offers others, and often none to its own screens' routes.
  const versioned = close.filter((each) => /\/v\d/.test(each));
  const [namespace, ...others] = new Set(versioned.length > 0 ? versioned : close);
  if (noMatch || !namespace) return undefined;
  const also = others.length > 0 ? ` It may also be in ${others.slice(0, MOST_OTHERS).join(' or ')}.` : '';
  return (
    `The site's REST namespace ${namespace} seems to have it, and is turned off. An admin turns it on with ` +
    `--routes ${namespace}, in the console, or with the companion plugin in wp-admin.${also}`
  );
}

function namespaceOf({ meta }: Ability): string {
  return String(valueAt(meta, 'route.namespace'));
}
