import * as z from 'zod';
import type { CallContext } from '../../calls/call.js';
import { decide, ORIENTATION_RULES } from '../../policy/decide.js';
import type { View } from '../../policy/view.js';
import { firstFitting } from '../../results/tokens.js';
import type { Site } from '../../sessions/site.js';
import { asAdapterError } from '../../util/errors.js';
import { asObject, type JsonObject } from '../../util/json.js';
import { localTime } from '../../util/time.js';
import { within } from '../../util/waiting.js';
import type { SurfaceSession } from '../session.js';
import type { Tool } from '../surface.js';
import { HINTS, ownTool } from './own-tool.js';
import { listOf } from './parameters.js';

/** The read behind each section. */
const SECTIONS = {
  theme: { name: 'wp/list-themes', input: { status: 'active' } },
  plugins: { name: 'wp/list-plugins' },
  health: { name: 'wp/get-site-health' },
  environment: { name: 'core/get-environment-info' },
} as const;
const SITE_DETAILS = 'core/get-site-info';
const USER_DETAILS = 'core/get-user-info';
/** The catalogue already says the essentials, so a slow site is not waited for. */
const WAIT_FOR_DETAILS_MS = 3000;
const LIST_LENGTHS = [100, 50, 25, 12, 6, 3, 0];

type Section = keyof typeof SECTIONS;

export function siteInfoTool(session: SurfaceSession): Tool {
  return ownTool(session, {
    name: 'site_info',
    description: 'The site, the user, what is allowed, and the groups of abilities.',
    annotations: HINTS.read,
    parameters: { include: listOf(z.enum(Object.keys(SECTIONS) as [Section]), 10).optional() },
    call: async ({ include = [], site }, context) => ({
      body: await siteInfo(session, session.site(site), include, context),
    }),
  });
}

async function siteInfo(
  session: SurfaceSession,
  site: Site,
  include: readonly Section[],
  context: CallContext,
) {
  const view = await session.view(site);
  const read = async (request: { name: string; input?: unknown }) =>
    (await session.runCall({ ...request, site: site.name, orientation: true }, context)).value;
  const hasDetails = isOpen(view, SITE_DETAILS) && !site.catalog.problem;
  const [details, ...sections] = await Promise.all([
    hasDetails
      ? within(
          WAIT_FOR_DETAILS_MS,
          read({ name: SITE_DETAILS }).catch(() => undefined),
        )
      : undefined,
    ...[...new Set(include)].map(async (section) => {
      const value = await read(SECTIONS[section]).catch((error) => ({
        unavailable: asAdapterError(error).message,
      }));
      const { items, unavailable } = asObject(value);
      return [
        section,
        section === 'theme' && !unavailable && Array.isArray(items) ? items[0] : (items ?? value),
      ] as const;
    }),
  ]);
  const info = { ...overview(session, site, view, asObject(details)), ...Object.fromEntries(sections) };
  const candidates = LIST_LENGTHS.map((length) => shortened(info, length));
  return (
    (await firstFitting(
      [...candidates, { site: candidates.at(-1)?.site }],
      session.settings.maxResultTokens,
    )) ?? {}
  );
}

function overview(
  { settings, sites }: SurfaceSession,
  site: Site,
  view: View,
  details: JsonObject,
): JsonObject {
  const { site: facts, user, warnings = [] } = view.snapshot.facts;
  const { problem } = site.catalog;
  const notes = [...(problem ? [`This is the last known state. ${problem.message}`] : []), ...warnings];
  // By name, since WordPress 6.9 does not list it.
  const showsUser =
    user &&
    !settings.layers.some(({ exclude }) => exclude.some(({ pattern }) => pattern.matches(USER_DETAILS)));
  return {
    site: facts
      ? { ...facts, time: localTime(facts.timezone), language: details.language, version: details.version }
      : { offline: true },
    sites: sites.length > 1 ? sites.map(({ name }) => name) : undefined,
    user: showsUser ? { id: user.id, login: user.login, name: user.name, roles: user.roles } : undefined,
    allow: view.allow,
    confirm: settings.confirm,
    require_human: settings.requireHuman || undefined,
    budgets:
      settings.budgets.length > 0
        ? settings.budgets.map(({ limit, counts, windowMs }) => `${limit} ${counts} in ${windowMs / 1000} s`)
        : undefined,
    abilities: view.abilities.length,
    groups: Object.fromEntries(view.groups),
    warnings: notes.length > 0 ? notes : undefined,
  };
}

function isOpen(view: View, name: string): boolean {
  const ability = view.lookup(name);
  return ability !== undefined && decide(ability, view.caller, ORIENTATION_RULES).visible;
}

/** Cuts the groups and each list to `length`, and says how many were left out. */
function shortened(info: JsonObject, length: number): JsonObject {
  const cut: string[] = [];
  const entries = Object.entries(info).map(([key, value]) => {
    const members = key === 'groups' ? Object.entries(asObject(value)) : value;
    if (!Array.isArray(members) || members.length <= length) return [key, value];
    cut.push(`${key}: ${length} of ${members.length}`);
    return [key, key === 'groups' ? Object.fromEntries(members.slice(0, length)) : members.slice(0, length)];
  });
  return { ...Object.fromEntries(entries), cut: cut.length > 0 ? cut : undefined };
}
