import { setMaxListeners } from 'node:events';
import { siteMemory } from '../site/memory.js';
import type { RestClient, SiteClient } from '../site/rest.js';
import type { Store } from '../store/store.js';
import { AdapterError } from '../util/errors.js';
import { type AbilityContext, createContext } from '../writes/context.js';
import type { ChangeJournal } from '../writes/journal/journal.js';
import { withSiteUndos } from '../writes/journal/site-undos.js';
import type { Call } from './call.js';

export interface PlanServices {
  readonly store: Store;
  readonly journal: ChangeJournal;
}

/** The site's own address for itself, since processes may reach one site by different addresses. */
export const homeUrlOf = ({ view, site }: Call): string =>
  (view.snapshot.facts.site?.url ?? `https://${site.address}`).replace(/\/?$/, '/');

/** What an ability gets to read and plan with. What the site warns of goes to the call's warnings. */
export function contextOf(
  call: Call,
  client: SiteClient | undefined,
  { store, journal }: PlanServices,
  signal: AbortSignal | undefined,
): AbilityContext {
  const { site, view, settings, warnings } = call;
  const { isOperator, isLocal, deadline, onProgress } = call.context;
  const { facts } = view.snapshot;
  const homeUrl = homeUrlOf(call);
  // Each request that is under way listens to it, and a plan can make many.
  if (signal) setMaxListeners(0, signal);
  const rest: RestClient = {
    async request(request) {
      if (!client) throw new AdapterError('ability_not_found', 'This source has no REST API.');
      const response = await client.request({ ...request, signal: signal ?? request.signal });
      for (const warning of response.warnings) warnings.add(warning);
      return response;
    },
  };
  const companion = (client && facts.companion?.active && facts.companion.features) || [];
  const changes = journal.history(site.address, isOperator ? undefined : call.caller);
  return createContext(
    {
      rest,
      async web() {
        if (!client?.web) throw new AdapterError('url_not_allowed', 'This site has no pages to visit.');
        return client.web(signal);
      },
      site: {
        homeUrl,
        adminUrl: facts.adminUrl ?? `${homeUrl}wp-admin/`,
        timezone: facts.site?.timezone,
        companion,
        packs: view.snapshot.packs,
        memory: siteMemory(store, homeUrl),
      },
      caller: {
        user: facts.user,
        changes: companion.includes('recordings') ? withSiteUndos(changes, rest) : changes,
        maxResultTokens: settings.maxResultTokens,
        folders: isLocal ? (settings.files ?? []) : undefined,
        browser: isLocal || settings.browser ? { path: settings.browser } : undefined,
        deadline,
        onProgress,
        mayUse(name) {
          const ability = view.lookup(name);
          return ability !== undefined && view.verdict(ability).visible;
        },
        isPluginOff: ({ detect }) =>
          detect.folders?.some((folder) => facts.companion?.toggles.plugins.includes(folder)) ?? false,
        isGroupOff: (group) => view.isGroupOff(group),
      },
    },
    (name) => site.catalog.recordType(name, view.snapshot),
  );
}
