import { hostname } from 'node:os';
import { Logins } from '../../settings/logins.js';
import { fromEnvironment, SOLE_SITE } from '../../settings/targets.js';
import { parseAddress } from '../../sources/wordpress/address.js';
import { authorisationUrl } from '../../sources/wordpress/authorisation.js';
import { discover, homeOf } from '../../sources/wordpress/discovery.js';
import { verifyIdentity } from '../../sources/wordpress/identity.js';
import { requireAbilitiesApi } from '../../sources/wordpress/source.js';
import { AdapterError, UsageError } from '../../util/errors.js';
import { type Grant, listenForGrant } from '../authorisation.js';
import type { CommandAction, CommandContext } from '../context.js';

interface Options {
  paste?: boolean;
  open: boolean;
}

export const login: CommandAction<Options> = async (context) => {
  const { args, options, terminal, signal } = context;
  const adapter = await context.open();
  const { site, sites, stateDir } = adapter.settings;
  const named = args[0] ?? site;
  if (!named)
    throw new UsageError('No site is given.', 'For example: wp-abilities login https://example.com');
  const address = parseAddress(sites?.[named]?.url ?? named);
  // A firewall may want its pass header even now.
  const { headers } = fromEnvironment(address, adapter.env, () => {});
  const reach = (grant?: Grant) =>
    discover(
      adapter.sites.http({ name: SOLE_SITE, address, credentials: { ...grant, headers } }),
      address,
      signal,
    );

  const index = await reach();
  requireAbilitiesApi(index);
  if (!index.authorizeUrl || !/^https?:\/\//.test(index.authorizeUrl)) {
    throw new AdapterError(
      'application_passwords_unavailable',
      'Application passwords are switched off on this site.',
      {
        hint: 'They need HTTPS, or WP_ENVIRONMENT_TYPE set to "local". A security plugin may also have switched them off.',
      },
    );
  }
  const grant = await obtainGrant(index.authorizeUrl, context);
  const user = await verifyIdentity(await reach(grant), grant, signal);
  const logins = new Logins(stateDir);
  const home = homeOf(index).href;
  await logins.save({ site: home, ...grant });
  if (options.json) terminal.json({ site: home, user: user?.login, roles: user?.roles, stored: logins.path });
  else
    terminal.print(
      `Signed in to ${home} as ${grant.username}${user ? ` (${user.roles.join(', ')})` : ''}. The password is in ${logins.path}.`,
    );
  return 0;
};

async function obtainGrant(endpoint: string, context: CommandContext<Options>): Promise<Grant> {
  const { options, terminal, signal } = context;
  const appName = `wp-abilities on ${hostname()}`;
  const plainUrl = authorisationUrl(endpoint, appName);
  if (options.paste) {
    await show(plainUrl, context);
    return (
      (await askForGrant(context, signal)) ??
      Promise.reject(new AdapterError('cancelled', 'No password was given.'))
    );
  }

  const callback = await listenForGrant();
  const settled = new AbortController();
  try {
    await show(authorisationUrl(endpoint, appName, callback.url), context);
    // WordPress 6.9 sends a browser back to HTTPS addresses alone.
    terminal.note(
      `If the site refuses that address, use this one, and paste the password that it shows:\n\n  ${plainUrl}\n`,
    );
    const pasted = askForGrant(context, settled.signal).then(
      (grant) => grant ?? (terminal.interactive ? undefined : callback.grant),
    );
    const cancelled = new Promise<undefined>((resolve) =>
      signal.addEventListener('abort', () => resolve(undefined)),
    );
    const grant = await Promise.race([callback.grant, pasted, cancelled]);
    if (!grant)
      throw new AdapterError('cancelled', 'The request was rejected or cancelled. Nothing was stored.');
    return grant;
  } finally {
    settled.abort();
    callback.close();
  }
}

async function show(url: string, { options, terminal }: CommandContext<Options>): Promise<void> {
  terminal.note(
    `Approve the connection in your browser, as the user that the agent should be:\n\n  ${url}\n`,
  );
  // The address is on the screen, so a browser that does not start costs nothing.
  if (options.open && terminal.interactive)
    await import('open').then(({ default: open }) => open(url)).catch(() => {});
}

async function askForGrant({ terminal }: CommandContext, signal: AbortSignal): Promise<Grant | undefined> {
  const username = await terminal.ask('User name: ', { signal });
  const password = username && (await terminal.ask('Application password: ', { signal, secret: true }));
  return username && password ? { username, password } : undefined;
}
