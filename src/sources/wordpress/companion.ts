import type { Ability, AbilityDefinition } from '../../catalog/ability.js';
import type { Access, Category, CompanionFacts, SiteToggles } from '../../catalog/listing.js';
import type { RestClient, RestRequest } from '../../site/rest.js';
import { SiteError } from '../../util/errors.js';
import { asObject, asStrings, isObject, type JsonObject } from '../../util/json.js';
import { readCategories } from '../snapshot-format.js';

export const COMPANION_NAMESPACE = 'wp-abilities-companion/v1';
export const SWITCHES_HEADER = 'x-wp-abilities-switches';
/** Names the namespaces that config turns on, so that wp-admin can list their abilities. */
const ROUTES_HEADER = 'x-wp-abilities-routes';

/** The newest catalogue format that this release understands in full. */
const FORMAT = 1;

export interface CompanionCatalog {
  readonly abilities: readonly AbilityDefinition[];
  readonly categories: readonly Category[];
  readonly companion: CompanionFacts;
  readonly etag: string | undefined;
}

/**
 * Reads the whole catalogue in one request. What an older plugin leaves out counts as unknown, and what a newer
 * one adds is ignored, unless it says that it must be understood.
 */
export async function loadFromCompanion(
  rest: RestClient,
  etag: string | undefined,
  signal?: AbortSignal,
  routes: readonly string[] = [],
): Promise<CompanionCatalog | 'unchanged'> {
  const response = await rest.request({
    route: `/${COMPANION_NAMESPACE}/catalog`,
    headers: {
      [SWITCHES_HEADER]: 'ask',
      ...(routes.length > 0 && { [ROUTES_HEADER]: routes.join() }),
      ...(etag && { 'if-none-match': etag }),
    },
    signal,
  });
  const body = asObject(response.body);
  // A proxy may drop either header. The answer is then a full one, with the same tag in its body.
  const latest = asStrings(body.etag)[0] ?? response.headers.get('etag') ?? undefined;
  if (response.status === 304 || (etag && latest === etag)) return 'unchanged';

  const version = asStrings(body.version)[0] ?? 'unknown';
  if (Number(body.min_format) > FORMAT) throw unreadable(version, 'Update wp-abilities-adapter.');
  if (!Array.isArray(body.abilities)) throw unreadable(version, 'Update the companion plugin.');
  return {
    abilities: body.abilities as AbilityDefinition[],
    categories: readCategories(body.categories),
    companion: {
      version,
      features: asStrings(body.features),
      destructive: asStrings(body.destructive),
      active: true,
      access: entriesWhere(body.access, isAccess),
      plugins: entriesWhere(body.plugins, (plugin) => typeof plugin === 'string'),
      pathsOff: isObject(body.routes_off) ? await readPathsOff(body.routes_off) : undefined,
      toggles: readToggles(body.toggles),
      switchesTag: asStrings(body.switches_tag).find((tag) => /^\w{1,64}$/.test(tag)),
    },
    etag: latest,
  };
}

/**
 * Runs any ability with typed JSON. `input` is undefined when there is none. On core's route, the method tells
 * WordPress which effect we believe the ability has; here the annotations do.
 */
export function companionRunRequest({ name, meta }: Ability, input: unknown): RestRequest {
  const body = { input, annotations: asObject(meta.annotations) };
  return { route: `/${COMPANION_NAMESPACE}/run/${name}`, method: 'POST', body };
}

function readToggles(value: unknown): SiteToggles {
  const toggles: JsonObject = asObject(value);
  return {
    ...(toggles.paused === true && { paused: true }),
    readOnly: toggles.read_only === true,
    groups: asStrings(toggles.groups),
    plugins: asStrings(toggles.plugins),
    abilities: asStrings(toggles.abilities),
    exposed: asStrings(toggles.exposed),
    routes: asStrings(toggles.routes),
  };
}

/** The companion names routes by their regular expressions, and abilities name them by their paths. */
async function readPathsOff(byNamespace: JsonObject): Promise<Record<string, string[]>> {
  const { readRoutes } = await import('../routes/rest-index.js');
  return Object.fromEntries(
    Object.entries(byNamespace).map(([namespace, routes]) => [
      namespace,
      readRoutes(namespace, asObject(routes)).map(({ path }) => path),
    ]),
  );
}

function isAccess(value: unknown): value is Access {
  return value === 'allowed' || value === 'denied' || value === 'depends';
}

function entriesWhere<T>(map: unknown, accepts: (value: unknown) => value is T): Record<string, T> {
  const entries = isObject(map) ? Object.entries(map) : [];
  return Object.fromEntries(entries.filter((entry): entry is [string, T] => accepts(entry[1])));
}

function unreadable(version: string, hint: string): SiteError {
  return new SiteError(
    'companion_incompatible',
    `The site's companion plugin (version ${version.slice(0, 20)}) sends a catalogue that this release cannot read.`,
    { fault: 'refused', hint },
  );
}
