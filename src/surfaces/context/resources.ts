import type { CallContext } from '../../calls/call.js';
import type { Ability } from '../../catalog/ability.js';
import type { View } from '../../policy/view.js';
import { toModelText } from '../../results/tokens.js';
import { requireGroup } from '../../sessions/finding.js';
import { AdapterError } from '../../util/errors.js';
import { asObject, asStrings, isObject, type JsonObject } from '../../util/json.js';
import { oneLine } from '../../util/text.js';
import { describeAbility } from '../common/card.js';
import { groupSummary } from '../common/groups.js';
import { groupGuide } from '../common/guide.js';
import type { SurfaceSession } from '../session.js';
import { conventions, fetchOffered, offered } from './offered.js';

const CARDS = 'wp-abilities://abilities/';
const GUIDES = 'wp-abilities://groups/';

export const RESOURCE_TEMPLATES = [
  {
    uriTemplate: `${CARDS}{+name}`,
    name: 'ability',
    description: "An ability's card and schema",
    mimeType: 'application/json',
  },
  {
    uriTemplate: `${GUIDES}{group}`,
    name: 'group',
    description: 'A guide to a group of abilities',
    mimeType: 'text/markdown',
  },
];

export interface Resource {
  readonly uri: string;
  readonly name: string;
  readonly [more: string]: unknown;
}

export type ResourceContent = { uri: string; mimeType?: string; _meta?: JsonObject } & (
  | { text: string }
  | { blob: string }
);

/** The site's own resources, then a guide to each group. Cards are too many to list, and come by template. */
export function listResources(view: View): Resource[] {
  const guides = [...view.groups.keys()].map((group) => ({
    uri: GUIDES + encodeURIComponent(group),
    name: group,
    description: groupSummary(view, group),
    mimeType: 'text/markdown',
  }));
  return [...[...siteResources(view)].map(([uri, ability]) => asResource(uri, ability)), ...guides];
}

export async function readResource(
  session: SurfaceSession,
  uri: string,
  context: CallContext,
): Promise<ResourceContent[]> {
  const view = await session.view();
  const ability = siteResources(view).get(uri);
  if (ability)
    return contentsOf(await fetchOffered(session, { name: ability.name }, context), asResource(uri, ability));
  const rest = (prefix: string) => new URLSearchParams(`v=${uri.slice(prefix.length)}`).get('v') ?? '';
  if (uri.startsWith(GUIDES))
    return [{ uri, mimeType: 'text/markdown', text: groupGuide(view, requireGroup(view, rest(GUIDES))) }];
  if (!uri.startsWith(CARDS))
    throw new AdapterError('resource_not_found', `There is no resource ${oneLine(uri, 200)}.`);
  const { settings } = session;
  const card = await describeAbility(view.require(rest(CARDS)), {
    settings,
    maxTokens: settings.maxResultTokens,
  });
  return [{ uri, mimeType: 'application/json', text: toModelText(card) }];
}

/** The values that the variable of one of our templates can have. */
export function templateChoices(view: View, uriTemplate: string): string[] {
  if (uriTemplate.startsWith(CARDS)) return view.abilities.map(({ name }) => name);
  return uriTemplate.startsWith(GUIDES) ? [...view.groups.keys()] : [];
}

/** By address. The first to claim one has it, and none can claim ours. */
function siteResources(view: View): Map<string, Ability> {
  const resources = new Map<string, Ability>();
  for (const ability of offered(view, 'resource')) {
    const [uri = ''] = asStrings(conventions(ability).uri);
    if (/^(?!wp-abilities:)[a-z][a-z0-9+.-]*:\S{1,2000}$/i.test(uri) && !resources.has(uri))
      resources.set(uri, ability);
  }
  return resources;
}

/** Only what is of the type that MCP wants, since one bad entry would lose a client the whole list. */
function asResource(uri: string, ability: Ability): Resource {
  const { mimeType, size, annotations, _meta } = conventions(ability);
  const { audience, priority, lastModified } = asObject(annotations);
  const roles = asStrings(audience).filter((role) => role === 'user' || role === 'assistant');
  const modified = Date.parse(asStrings(lastModified)[0] ?? '');
  const hints = {
    audience: roles.length > 0 ? roles : undefined,
    priority: typeof priority === 'number' && priority >= 0 && priority <= 1 ? priority : undefined,
    lastModified: modified ? new Date(modified).toISOString() : undefined,
  };
  return {
    uri,
    name: ability.name,
    title: ability.label,
    description: ability.card.purpose,
    mimeType: asStrings(mimeType)[0],
    size: Number.isSafeInteger(size) ? size : undefined,
    annotations: Object.values(hints).some((hint) => hint !== undefined) ? hints : undefined,
    _meta: isObject(_meta) ? _meta : undefined,
  };
}

/** A list of contents is passed on, a string is text, and anything else is JSON. */
function contentsOf(value: unknown, { uri, mimeType: declared }: Resource): ResourceContent[] {
  const [mimeType] = asStrings(declared);
  const items = Array.isArray(value) ? value.map(asObject) : [];
  if (items.length === 0 || !items.every(({ text, blob }) => typeof (text ?? blob) === 'string')) {
    return [
      typeof value === 'string'
        ? { uri, mimeType, text: value }
        : { uri, mimeType: mimeType ?? 'application/json', text: toModelText(value ?? null) },
    ];
  }
  return items.map((item) => ({
    uri: asStrings(item.uri)[0] ?? uri,
    mimeType: asStrings(item.mimeType)[0] ?? mimeType,
    ...(typeof item.text === 'string' ? { text: item.text } : { blob: String(item.blob) }),
    _meta: isObject(item._meta) ? item._meta : undefined,
  }));
}
