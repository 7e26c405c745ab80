import { setMaxListeners } from 'node:events';
import type { PlanContext } from '../catalog/plan.js';
import type { SiteClient } from '../catalog/source.js';
import type { ChangeJournal } from '../changes/journal.js';
import { Batcher } from '../plans/batch.js';
import { createContext } from '../plans/context.js';
import { WriteLocks } from '../plans/locks.js';
import { siteMemory } from '../plans/memory.js';
import type { WriteEnvironment } from '../plans/planned-write.js';
import { withBatches } from '../sources/wordpress/batch.js';
import type { Store } from '../store/store.js';
import { AdapterError } from '../util/errors.js';
import type { Call } from './call.js';

export interface PlanServices {
  readonly store: Store;
  readonly journal: ChangeJournal;
}

/** What an ability gets to read, plan and write with in one call. What the site warns of goes to the call's warnings. */
export function environmentOf(
  call: Call,
  client: SiteClient,
  { store, journal }: PlanServices,
): WriteEnvironment {
  const { site, view, settings, caller, warnings } = call;
  const { signal, isOperator, isLocal } = call.context;
  const { facts } = view.snapshot;
  // Each request that is under way listens to it, and a plan can make many.
  if (signal) setMaxListeners(0, signal);
  // Processes may reach one site by different addresses.
  const home = (facts.site?.url ?? `https://${site.address}`).replace(/\/?$/, '/');

  const contextWith = (cancel: AbortSignal | undefined): PlanContext =>
    createContext({
      rest: {
        async request(request) {
          const response = await client.request({ ...request, signal: cancel });
          for (const warning of response.warnings) warnings.add(warning);
          return response;
        },
      },
      user: facts.user,
      timezone: facts.site?.timezone,
      companion: (facts.companion?.active && facts.companion.features) || [],
      homeUrl: home,
      adminUrl: facts.adminUrl ?? `${home}wp-admin/`,
      memory: siteMemory(store, home),
      changes: journal.history(site.address, isOperator ? undefined : caller),
      maxResultTokens: settings.maxResultTokens,
      mayDeferRead: false,
      folders: isLocal ? (settings.files ?? []) : undefined,
      async web() {
        if (!client.web) throw new AdapterError('url_not_allowed', 'This site has no pages to visit.');
        return client.web(cancel);
      },
      mayUse(name) {
        const ability = view.lookup(name);
        return ability !== undefined && view.verdict(ability).visible;
      },
      isGroupOff: (group) => view.isGroupOff(group),
      recordType: (name) => site.catalog.recordType(name, view.snapshot),
    });

  return {
    locks: new WriteLocks(store, home),
    signal,
    planContext: () => contextWith(signal),
    // A write that has left is seen to its end, so that its outcome is known.
    writeContext() {
      const context = contextWith(undefined);
      const batcher = new Batcher(withBatches(context.rest));
      return { ...context, batch: (request, options) => batcher.send(request, options) };
    },
  };
}
