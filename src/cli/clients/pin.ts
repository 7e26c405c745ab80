import type { Adapter } from '../../adapter/adapter.js';
import { Logins } from '../../settings/logins.js';
import { messageOf } from '../../util/errors.js';
import { asObject } from '../../util/json.js';
import type { Terminal } from '../terminal.js';
import { readEntries, writeEntry } from './config-file.js';
import { namesNoSite, type OwnEntry, ownEntries } from './entries.js';
import { knownClients } from './known.js';

/** An entry that names no site works only while there is one login. When a second comes, it gets the first's site. */
export function pinEntries({ env, settings }: Adapter, added: string, terminal: Terminal): void {
  const [first, second, third] = new Logins(settings.stateDir).all();
  if (!first || second?.site !== added || third || settings.sites) return;
  const sharesLogins = ({ stateDir }: OwnEntry) => stateDir === settings.stateDir;
  for (const client of knownClients(env)) {
    try {
      for (const { name, launch } of ownEntries(client).filter(namesNoSite).filter(sharesLogins)) {
        writeEntry(client, name, {
          ...asObject(readEntries(client)[name]),
          args: [...launch.args, '--site', first.site],
        });
        terminal.note(
          `"${name}" in ${client.title} named no site. It now names ${first.site}, to keep working.`,
        );
      }
    } catch (error) {
      terminal.warn(messageOf(error));
    }
  }
}
