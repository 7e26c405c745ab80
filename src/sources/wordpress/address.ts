import { UsageError } from '../../util/errors.js';

/** Where the part of a pasted address that belongs to WordPress begins. */
const WORDPRESS_PART =
  /\/(wp-json|wp-admin|wp-content|wp-includes|wp-login\.php|index\.php|xmlrpc\.php)(\/.*)?$/i;
const LOCAL_HOST = /^(localhost|127(\.\d+){3}|\[::1\]|.+\.(localhost|local|test))$/;

export interface SiteAddress {
  /** The site's home, ending in a slash. */
  readonly home: URL;
  /** Plain HTTP may be tried too: no scheme was given, and the host is a local one. */
  readonly mayBePlain: boolean;
}

/** Reads whatever a person pastes: a bare host, a page of wp-admin, a REST route or an MCP endpoint. */
export function parseAddress(pasted: string): SiteAddress {
  const text = pasted.trim().replace(/^["'<]+|["'>]+$/g, '');
  const hasScheme = /^[a-z][a-z0-9+.-]*:\/\//i.test(text);
  const full = hasScheme ? text : `https://${text.replace(/^\/\//, '')}`;
  const url = URL.canParse(full) ? new URL(full) : undefined;
  // Neither message quotes the address, which may hold a password.
  if (!url || !/^https?:$/.test(url.protocol) || /^https?$/.test(url.hostname)) {
    throw new UsageError('The site is not a web address.', 'Give one such as https://example.com.');
  }
  if (url.username || url.password) {
    throw new UsageError(
      "The site's address holds a user name or a password.",
      'Put them in WP_API_USERNAME and WP_API_PASSWORD.',
    );
  }
  const home = new URL(url.origin);
  home.pathname = `${url.pathname.replace(WORDPRESS_PART, '').replace(/\/+$/, '')}/`;
  return { home, mayBePlain: !hasScheme && LOCAL_HOST.test(url.hostname) };
}

/** Whether credentials given for `from` may go to `to`: the same origin, or its upgrade to HTTPS. */
export function isSameSite(from: URL, to: URL): boolean {
  return from.origin === to.origin || (to.protocol === 'https:' && from.port === '' && from.host === to.host);
}

/** The site as people name it, such as `example.com/blog`. */
export function siteLabel({ home }: SiteAddress): string {
  return `${home.host}${home.pathname}`.replace(/\/$/, '');
}

/** Whether others on the network could read what is sent there. */
export function isExposed({ protocol, hostname }: URL): boolean {
  return protocol === 'http:' && !LOCAL_HOST.test(hostname);
}

/** The homes to try, best first. */
export function homesOf({ home, mayBePlain }: SiteAddress): URL[] {
  return mayBePlain ? [home, new URL(home.href.replace(/^https:/, 'http:'))] : [home];
}

/** Joins a REST root of either form (`…/wp-json/` or `…?rest_route=/`) with a route and an encoded query. */
export function restUrl(root: string, route: string, query: string): string {
  const path = route.split('/').filter(Boolean).map(encodeURIComponent).join('/');
  return `${root}${path}${root.includes('?') ? '&' : '?'}${query}`;
}
