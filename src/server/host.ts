import type { Identity } from '../adapter/adapter.js';
import type { CallerSites } from '../adapter/caller-sites.js';
import type { SitePool } from '../adapter/sites.js';
import type { State } from '../adapter/state.js';
import type { Settings } from '../config/schema.js';
import type { SessionSettings } from '../sessions/settings.js';
import type { Restriction } from '../settings/session-settings.js';
import type { Connection } from '../surfaces/connection.js';

/** What requests to the HTTP service need from the adapter. The operator's own session is not among it. */
export interface Host {
  readonly settings: Settings;
  readonly state: State;
  readonly callerSites: CallerSites;
  readonly sites: Pick<SitePool, 'http' | 'rest'>;
  sessionSettingsOf(restrictions: readonly Restriction[]): SessionSettings;
  connectCaller(identity: Identity, restrictions: readonly Restriction[]): Promise<Connection>;
  follow(connection: Connection): () => void;
}
