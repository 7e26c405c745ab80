import type { Adapter } from '../../adapter/adapter.js';
import { Logins } from '../../settings/logins.js';
import { AdapterError, asAdapterError } from '../../util/errors.js';
import { adviceFor, whyNotStarted } from '../clients/advice.js';
import { writeEntry } from '../clients/config-file.js';
import { entryFor, type OwnEntry, ownEntries, placeFor } from '../clients/entries.js';
import { knownClients, type McpClient } from '../clients/known.js';
import type { Launch } from '../clients/launch.js';
import { type Started, tryLaunch } from '../clients/try-launch.js';

/** What became of one client. */
export interface Outcome {
  readonly client: McpClient;
  profile?: string;
  name?: string;
  backup?: string | undefined;
  started?: Started;
  advice?: string | undefined;
  error?: { readonly message: string; readonly hint?: string | undefined };
}

/** Writes and tests the entries of one site. A fault in one client's config does not stop the others. */
export class Installer {
  readonly #site: string;
  readonly #naming: Parameters<typeof placeFor>[2];
  readonly #env: Adapter['env'];
  readonly #signal: AbortSignal;
  readonly #tried = new Map<string, Promise<Started>>();

  constructor({ settings, env }: Adapter, site: string, name: string | undefined, signal: AbortSignal) {
    this.#site = site;
    this.#naming = { name, firstLogin: new Logins(settings.stateDir).all()[0]?.site };
    this.#env = env;
    this.#signal = signal;
  }

  /** The entry that `install` would update. */
  earlier(client: McpClient): OwnEntry | undefined {
    try {
      return placeFor(client, this.#site, this.#naming).earlier;
    } catch {
      // `install` meets the same fault, and reports it.
      return undefined;
    }
  }

  /** Whether any client has an entry of this server that installing for `clients` would leave as it is. */
  hasOthersThan(clients: readonly McpClient[]): boolean {
    return knownClients(this.#env).some((client) => {
      const updated = clients.some(({ id }) => id === client.id) ? this.earlier(client)?.name : undefined;
      try {
        return ownEntries(client).some(({ name }) => name !== updated);
      } catch {
        // A config that cannot be read may hold one.
        return true;
      }
    });
  }

  async install(client: McpClient, launch: Launch): Promise<Outcome> {
    const outcome: Outcome = { client };
    try {
      const { name, earlier } = placeFor(client, this.#site, this.#naming);
      outcome.backup = writeEntry(client, name, entryFor(client, launch, earlier));
      outcome.name = name;
      const obstacle = whyNotStarted(client, name);
      if (obstacle) throw new AdapterError('launch_failed', `"${name}" is written, but ${obstacle}`);
      outcome.advice = adviceFor(client, name);
      // The test is of what the file now says.
      const stored = ownEntries(client).find((entry) => entry.name === name) as OwnEntry;
      outcome.started = await this.#try(stored.launch);
    } catch (error) {
      const { message, hint } = asAdapterError(error);
      outcome.error = { message, hint };
    }
    return outcome;
  }

  #try(launch: Launch): Promise<Started> {
    const key = JSON.stringify(launch);
    const started = this.#tried.get(key) ?? tryLaunch(launch, this.#signal);
    this.#tried.set(key, started);
    return started;
  }
}
