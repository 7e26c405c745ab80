import type { Request, RequestHandler, Response } from 'express';
import { siteLabel } from '../../../sources/wordpress/address.js';
import { asStrings } from '../../../util/json.js';
import type { Host } from '../../host.js';
import { withdrawPassword } from '../withdraw.js';
import { messagePage, PAGE_HEADERS } from './pages.js';
import { GRANT_SECONDS } from './provider.js';

/**
 * WordPress makes a new password each time a person approves, also after Back or after the sign-in has expired. If
 * `comeBack` cannot use that password, this revokes it and takes it out of the address bar.
 */
export function revokingUnused(
  host: Host,
  comeBack: (request: Request, response: Response) => Promise<void>,
): RequestHandler {
  return async (request, response) => {
    const [username, password, home] = ['user_login', 'password', 'site_url'].map(
      (name) => asStrings(request.query[name])[0],
    );
    if (!username || !password) return comeBack(request, response);
    // If the same address is requested twice, the first request may have put the password to use.
    const key = `oauth/returned/${host.state.fingerprint('returned', password)}`;
    const isNew = (await host.state.store.increment(key, 1, GRANT_SECONDS * 1000)) === 1;
    try {
      await comeBack(request, response);
    } catch (error) {
      const site = servedSite(host, home);
      if (isNew && site)
        await withdrawPassword(host, { home: site, user: username, credentials: { username, password } });
      const code = (error as { code?: unknown }).code;
      const cause =
        typeof code === 'string' && code !== 'sign_in_expired' ? `?${new URLSearchParams({ code })}` : '';
      response.set(PAGE_HEADERS).redirect(303, `unused${cause}`);
    }
  };
}

/** It reads the same whether or not the site took the password, so that it cannot be used to test passwords. */
export function showUnused(base: string): RequestHandler {
  return ({ query }, response) => {
    const [code] = asStrings(query.code).filter((each) => /^[a-z_]{1,50}$/.test(each));
    const why = code
      ? `The site did not complete the sign-in (${code}).`
      : 'This sign-in has expired, or had been approved before.';
    const message = `${why} We have asked WordPress to revoke the application password that it just made. If Users → Profile still lists a password that ends in “through ${new URL(base).host}” and that you do not use, revoke it there. Then connect again from your application.`;
    response.status(400).set(PAGE_HEADERS).send(messagePage('Signing in failed', message));
  };
}

/** The home of the served site that WordPress says it is. The password is never sent anywhere else. */
function servedSite({ callerSites: { targets } }: Host, siteUrl: string | undefined): string | undefined {
  if (targets.length === 1) return targets[0]?.address.home.href;
  const { host, pathname } = siteUrl && URL.canParse(siteUrl) ? new URL(siteUrl) : { host: '', pathname: '' };
  const label = `${host}${pathname}`.replace(/\/$/, '');
  return targets.find(({ address }) => siteLabel(address) === label)?.address.home.href;
}
