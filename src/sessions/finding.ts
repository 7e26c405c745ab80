import type { Ability, Effect } from '../catalog/ability.js';
import { BUILT_IN } from '../catalog/origin.js';
import type { Signals } from '../catalog/signals.js';
import type { View } from '../policy/view.js';
import { nextSteps, type SearchEngine, type SearchResult } from '../search/index.js';
import { AdapterError } from '../util/errors.js';
import { likelyMeant, oneLine } from '../util/text.js';
import { routeAdvice } from './route-advice.js';
import type { Session } from './session.js';
import type { Site } from './site.js';
import { switchAdvice } from './switch-advice.js';

const GROUPS_IN_HINT = 20;

export interface SearchServices {
  readonly search: SearchEngine;
  /** What earlier calls on a site show about its abilities. */
  usageOf(address: string): Promise<Pick<Signals, 'followers' | 'failureRate'>>;
  /** Receives the evidence for each search, where a selection log is kept. */
  readonly logSelection: ((entry: object) => void) | undefined;
}

type SearchingSession = Session & { readonly services: SearchServices };

export interface FindRequest {
  /** Without one, the abilities come in the order of their names. */
  readonly query?: string | undefined;
  readonly group?: string | undefined;
  readonly effect?: Effect | undefined;
  readonly site?: string | undefined;
  readonly explain?: boolean | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface Found extends SearchResult {
  readonly view: View;
  readonly site: Site;
  /** With `noMatch`: what an admin could turn on. */
  readonly advice?: string | undefined;
}

/** The one way that abilities are searched, whoever asks: within policy, and with what use has taught. */
export async function findAbilities(session: SearchingSession, request: FindRequest): Promise<Found> {
  const { effect, signal } = request;
  const site = session.site(request.site);
  const view = await session.view(site);
  const group = request.group ? requireGroup(view, request.group) : undefined;
  const accept = (ability: Ability) =>
    view.sees(ability) &&
    (!effect || ability.effect === effect) &&
    (!group || ability.groups.includes(group));
  const query = request.query?.trim();
  if (!query || query === '*') {
    const abilities = view.abilities.filter(accept).sort((a, b) => (a.name < b.name ? -1 : 1));
    return {
      view,
      site,
      hits: abilities.map((ability) => ({ ability, score: 0 })),
      noMatch: false,
      notes: [],
    };
  }

  const { search, logSelection } = session.services;
  const explain = request.explain || logSelection !== undefined;
  const signals = await signalsOf(session, site);
  const result = await search.search({
    abilities: view.snapshot.abilities,
    accept,
    query,
    signals,
    explain,
    signal,
  });
  logSelection?.({
    site: site.address,
    filters: { group, effect, visible: view.abilities.length, total: view.snapshot.abilities.length },
    no_match: result.noMatch,
    ...result.evidence,
  });
  const keptBack = group ? undefined : await switchAdvice(search, view, query);
  const advice =
    result.noMatch && !group && !effect ? (keptBack ?? (await routeAdvice(search, site, query))) : undefined;
  // The best ability for the job may be one that is missing.
  const notes = [
    ...result.notes,
    ...view.snapshot.warningsOf(BUILT_IN),
    ...(keptBack && !advice ? [keptBack] : []),
  ];
  return { ...result, notes, view, site, advice };
}

/** The visible abilities that are usually run straight after this one. */
export async function usualNextSteps(
  session: SearchingSession,
  site: Site,
  view: View,
  ability: Ability,
): Promise<string[]> {
  return nextSteps(ability, await signalsOf(session, site)).filter((name) => {
    const next = view.lookup(name);
    return next && view.sees(next);
  });
}

async function signalsOf(session: SearchingSession, site: Site): Promise<Signals> {
  const { refused, recent } = site;
  return {
    recent,
    ...(await session.services.usageOf(site.address)),
    refused: ({ name }) => refused.has(name),
    cost: ({ cost }) => cost,
  };
}

export function requireGroup(view: View, typed: string): string {
  const groups = [...view.groups.keys()];
  const group = groups.find((name) => name.toLowerCase() === typed.trim().toLowerCase());
  if (group) return group;
  const meant = likelyMeant(typed, groups);
  throw new AdapterError('group_not_found', `There is no group ${JSON.stringify(oneLine(typed, 80))}.`, {
    hint: meant
      ? `Did you mean ${meant}?`
      : `The largest groups: ${groups.slice(0, GROUPS_IN_HINT).join(', ')}.`,
  });
}
