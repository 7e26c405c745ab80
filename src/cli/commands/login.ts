import { pinEntries } from '../clients/pin.js';
import type { CommandAction } from '../context.js';
import { type LoginOptions, obtainGrant } from '../login/browser-flow.js';
import { describeLogin, namedAddress, SiteLogin } from '../login/site-login.js';

export const login: CommandAction<LoginOptions> = async (context) => {
  const { options, terminal, signal } = context;
  const adapter = await context.open();
  const siteLogin = new SiteLogin(adapter, namedAddress(adapter, 'login'), signal);
  const signedIn = await siteLogin.save(await obtainGrant(await siteLogin.endpoint(), context));
  const { site, user, replaced } = signedIn;
  const stored = siteLogin.logins.path;
  pinEntries(adapter, site, terminal);
  if (options.json) terminal.json({ site, user: user?.login, roles: user?.roles, stored, replaced });
  else {
    terminal.print(describeLogin(signedIn));
    terminal.print(`The password is in ${stored}.`);
    terminal.print(`Next, to set up your MCP client: wp-abilities connect ${site}`);
  }
  return 0;
};
