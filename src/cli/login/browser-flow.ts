import { once } from 'node:events';
import { hostname } from 'node:os';
import { authorisationUrl } from '../../sources/wordpress/authorisation.js';
import { AdapterError } from '../../util/errors.js';
import type { CommandContext } from '../context.js';
import { styled } from '../terminal.js';
import { type Grant, listenForGrant } from './callback.js';

export interface LoginOptions {
  readonly paste?: boolean;
  readonly open?: boolean;
}

/** The time tells this password from earlier ones in the user's profile. */
export const APP_NAME = `wp-abilities on ${hostname()}, ${new Date().toISOString().slice(0, 16).replace('T', ' ')} UTC`;

/** Has a person approve this program on WordPress's own screen, which is at `endpoint`. */
export async function obtainGrant(endpoint: string, context: CommandContext<LoginOptions>): Promise<Grant> {
  const grant = context.options.paste
    ? await pasteFlow(endpoint, context)
    : await redirectFlow(endpoint, context);
  if (grant) return grant;
  const profile = new URL('profile.php#application-passwords-section', endpoint);
  context.terminal.warn(
    `Close the browser tab without approving. If you do approve, WordPress makes a password that nothing uses: revoke "${APP_NAME}" at ${profile}`,
  );
  throw new AdapterError('cancelled', 'No password was approved or given. Nothing was stored.');
}

/** A browser that does not start costs nothing, since the address is also shown. */
export async function openBrowser(url: string): Promise<void> {
  await import('open').then(({ default: open }) => open(url)).catch(() => {});
}

async function redirectFlow(
  endpoint: string,
  context: CommandContext<LoginOptions>,
): Promise<Grant | undefined> {
  const { terminal } = context;
  const callback = await listenForGrant();
  const settled = new AbortController();
  const signal = AbortSignal.any([context.signal, settled.signal]);
  try {
    const url = authorisationUrl(endpoint, APP_NAME, callback.url);
    await show('Approve the connection in your browser, as the user that the agent should be:', url, context);
    // WordPress 6.9 sends a browser back to HTTPS addresses alone.
    const otherwise = 'If the site refuses that address, or the browser is on another machine,';
    if (!terminal.interactive) {
      terminal.note(`${otherwise} run this again with --paste.`);
      return await Promise.race([callback.grant, once(signal, 'abort').then(() => undefined)]);
    }
    const pasted = terminal
      .ask(`${otherwise} press Enter. `, { signal })
      .then((answer) => (answer === undefined ? undefined : pasteFlow(endpoint, { ...context, signal })));
    return await Promise.race([callback.grant, pasted]);
  } finally {
    settled.abort();
    callback.close();
  }
}

async function pasteFlow(
  endpoint: string,
  context: CommandContext<LoginOptions>,
): Promise<Grant | undefined> {
  const { terminal, signal } = context;
  await show(
    'Make an application password here, and paste it below:',
    authorisationUrl(endpoint, APP_NAME),
    context,
  );
  const username = await terminal.ask('User name: ', { signal });
  const password = username && (await terminal.ask('Application password: ', { signal, secret: true }));
  return username && password ? { username, password } : undefined;
}

async function show(
  text: string,
  url: string,
  { options, terminal }: CommandContext<LoginOptions>,
): Promise<void> {
  terminal.note(`${text}\n\n  `, styled('cyan', url), '\n');
  if (options.open && terminal.interactive) await openBrowser(url);
}
