import { unescape as decode } from 'node:querystring';
import type { ProbeOptions, Screenshot, ScreenshotOptions, Web, WebResponse } from '../../site/web.js';
import { AdapterError } from '../../util/errors.js';
import type { SiteHttpOptions } from '../wordpress/http.js';
import { networkError } from '../wordpress/network-errors.js';
import { get } from './get.js';

const MAX_MEGABYTES = 16;
/** Ways into WordPress that are not pages. Through them, a visit could run what policy hides. */
const NOT_A_PAGE = /\/(wp-json|wp-admin)(\/|$)|\/(?!index\.php)[^/]*\.php/i;
/** PHP reads a dot, a space or a bracket in a parameter's name as an underscore. */
const REST_PARAMETER = /^\s*rest[_. []route/i;

export interface VisitorOptions extends Pick<SiteHttpOptions, 'network' | 'limit' | 'timeoutMs'> {
  /** The site's home, as it is reached. */
  readonly home: URL;
  /** The home that the site's own links name, which differs behind a proxy. */
  readonly publicHome: string;
  readonly restRoot: string;
  readonly signal: AbortSignal | undefined;
}

/** The web as someone who is not signed in. */
export class Visitor implements Web {
  readonly #options: VisitorOptions;

  constructor(options: VisitorOptions) {
    this.#options = options;
  }

  pageUrl(address: string): string | undefined {
    const { home, restRoot } = this.#options;
    const ownHosts = this.#ownHosts();
    const text = address.trim();
    const full = ownHosts.includes(text.split('/')[0] ?? '') ? `${home.protocol}//${text}` : text;
    if (!URL.canParse(full, home.href)) return undefined;
    const url = new URL(full, home);
    const path = decode(decode(url.pathname)).replace(/\/+/g, '/');
    const restPath = restRoot.includes('?') ? undefined : new URL(restRoot).pathname;
    const isPage =
      /^https?:$/.test(url.protocol) &&
      ownHosts.includes(url.host) &&
      !NOT_A_PAGE.test(path) &&
      !(restPath && `${path}/`.replace('/index.php', '').startsWith(restPath)) &&
      ![...url.searchParams.keys()].some((key) => REST_PARAMETER.test(key));
    return isPage ? home.origin + url.pathname + url.search : undefined;
  }

  async visit(address: string, method?: 'GET' | 'HEAD'): Promise<WebResponse> {
    const { network, limit } = this.#options;
    const follow = (target: URL | string) => {
      const url = this.pageUrl(String(target));
      return url === undefined ? undefined : new URL(url);
    };
    const url = this.#requirePage(address);
    const { dispatcher } = await network.open();
    return limit(() =>
      get(url, { dispatcher, method, follow, maxMegabytes: MAX_MEGABYTES, signal: this.#deadline() }),
    ).catch((error) => {
      if (error instanceof AdapterError) throw error;
      const { code, message, hint } =
        error.name === 'TimeoutError'
          ? new AdapterError('timeout', `${url.href} did not answer in time.`)
          : networkError(error, url);
      throw new AdapterError(code, message, { hint });
    });
  }

  async screenshot(address: string, options: ScreenshotOptions): Promise<Screenshot> {
    const url = this.#requirePage(address);
    const { takeScreenshot } = await import('./browser/screenshot.js');
    return takeScreenshot(url, options, this.#options.signal);
  }

  async probe(address: string, { timeoutMs, ...options }: ProbeOptions): Promise<WebResponse> {
    const { home, network, limit } = this.#options;
    const follow = ({ host, pathname, search }: URL) =>
      this.#ownHosts().includes(host) ? new URL(home.origin + pathname + search) : undefined;
    const url = follow(new URL(address, home));
    if (!url) throw new AdapterError('url_not_allowed', `Only ${home.origin} can be checked.`);
    const { dispatcher } = await network.open();
    const common = { ...options, dispatcher, follow, maxMegabytes: MAX_MEGABYTES };
    return limit(() => get(url, { ...common, signal: AbortSignal.timeout(timeoutMs) }));
  }

  async download(url: string): Promise<WebResponse> {
    const { download } = await import('./download.js');
    return download(url, { signal: this.#deadline() });
  }

  #requirePage(address: string): URL {
    const url = this.pageUrl(address);
    if (url) return new URL(url);
    throw new AdapterError(
      'url_not_allowed',
      `Only the pages of ${this.#options.home.origin} can be viewed.`,
      {
        hint: 'Give the link of a page, or a path such as /about/. wp-admin and the REST API are not pages.',
      },
    );
  }

  #ownHosts(): string[] {
    const { home, publicHome } = this.#options;
    return [home, publicHome].flatMap((each) => (URL.canParse(String(each)) ? new URL(each).host : []));
  }

  #deadline(): AbortSignal {
    const { signal, timeoutMs } = this.#options;
    return AbortSignal.any([AbortSignal.timeout(timeoutMs), ...(signal ? [signal] : [])]);
  }
}
