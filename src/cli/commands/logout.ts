import type { Adapter } from '../../adapter/adapter.js';
import { type Login, Logins } from '../../settings/logins.js';
import { siteLabel } from '../../sources/wordpress/address.js';
import { AdapterError, asAdapterError, UsageError } from '../../util/errors.js';
import type { CommandAction, CommandContext } from '../context.js';
import { keysUsing, revokeLogin } from '../login/revoke.js';
import { namedAddress } from '../login/site-login.js';

interface Options {
  yes?: boolean;
  revoke: boolean;
}

export const logout: CommandAction<Options> = async (context) => {
  const { options, terminal } = context;
  const adapter = await context.open();
  const logins = new Logins(adapter.settings.stateDir);
  const login = chooseLogin(adapter, logins);
  const { site, username } = login;
  const brokenKeys = options.revoke ? await revoke(adapter, login, context) : [];
  await logins.remove(login);
  if (options.json) terminal.json({ site, user: username, revoked: options.revoke, brokenKeys });
  else {
    terminal.print(
      `Logged out of ${site}. The password of ${username} ${options.revoke ? 'is revoked' : 'still works'}.`,
    );
    terminal.print(
      'Clients that were set up for it keep their entries, which work again after the next login.',
    );
    if (brokenKeys.length > 0)
      terminal.print(`These API keys no longer work there: ${brokenKeys.join(', ')}.`);
  }
  return 0;
};

function chooseLogin(adapter: Adapter, logins: Logins): Login {
  const all = logins.all();
  const address = adapter.settings.site ? namedAddress(adapter, 'logout') : undefined;
  const login = address ? logins.find(address) : all.length === 1 ? all[0] : undefined;
  if (login) return login;
  const stored =
    all.length > 0 ? `You are logged in to: ${all.map(({ site }) => site).join(', ')}.` : undefined;
  if (address) throw new UsageError(`You are not logged in to ${siteLabel(address)}.`, stored);
  throw new UsageError(
    stored ? 'Name the site to log out of.' : 'You are not logged in to any site.',
    stored,
  );
}

/** Returns the names of the API keys that it has broken. */
async function revoke(adapter: Adapter, login: Login, context: CommandContext<Options>): Promise<string[]> {
  const { options, terminal, signal } = context;
  const keys = await keysUsing(adapter, login);
  if (keys.length > 0 && !options.yes) {
    const warning = `These API keys use this password, and would stop working: ${keys.join(', ')}.`;
    if (!terminal.interactive || !(await terminal.confirm(`${warning} Log out?`, signal)))
      throw new AdapterError('keys_would_break', `${warning} Nothing was changed.`, {
        hint: 'Add --yes to break them, or --no-revoke to only forget the password here.',
      });
  }
  await revokeLogin(adapter, login).catch((error) => {
    const { code, message } = asAdapterError(error);
    throw new AdapterError(code, `The password could not be revoked, so the login is kept. ${message}`, {
      hint: 'Try again, or add --no-revoke to only forget it here.',
    });
  });
  return keys;
}
