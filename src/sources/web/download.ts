import { lookup } from 'node:dns';
import { isIP, type LookupFunction } from 'node:net';
import ipaddr from 'ipaddr.js';
import { Agent } from 'undici';
import type { WebResponse } from '../../site/web.js';
import { AdapterError, messageOf } from '../../util/errors.js';
import { get } from './get.js';

export interface DownloadOptions {
  readonly signal: AbortSignal;
  readonly maxMegabytes?: number;
  readonly mayConnect?: (address: string) => boolean;
}

export function isPublicAddress(address: string): boolean {
  const parsed = ipaddr.process(address);
  // Only this part of IPv6 is given out for the internet. Other parts can wrap an IPv4 address.
  const isAssigned = parsed.kind() === 'ipv4' || parsed.match(ipaddr.parseCIDR('2000::/3'));
  return isAssigned && parsed.range() === 'unicast';
}

/** Fetches a file from the public internet. It uses no proxy, which would hide the address that it reaches. */
export async function download(address: string, options: DownloadOptions): Promise<WebResponse> {
  const { signal, maxMegabytes = 64, mayConnect = isPublicAddress } = options;
  const checked = (url: URL): URL => {
    if (!/^https?:$/.test(url.protocol) || url.username || url.password)
      throw new AdapterError(
        'url_not_allowed',
        'Only http and https addresses without a password are fetched.',
      );
    const host = url.hostname.replace(/^\[|\]$/g, '');
    if (isIP(host) && !mayConnect(host)) throw notPublic(host);
    return url;
  };
  // The socket uses the very addresses that were checked, so a second answer from DNS changes nothing.
  const checkedLookup: LookupFunction = (host, lookupOptions, done) =>
    lookup(host, lookupOptions, (error, found, family) => {
      const addresses = typeof found === 'string' ? [found] : (found ?? []).map((each) => each.address);
      done(error ?? (addresses.every(mayConnect) ? null : notPublic(host)), found, family);
    });

  if (!URL.canParse(address)) throw new AdapterError('invalid_arguments', 'input.url is not a web address.');
  const start = checked(new URL(address));
  const dispatcher = new Agent({ connect: { lookup: checkedLookup } });
  try {
    const response = await get(start, { dispatcher, maxMegabytes, signal, follow: checked });
    if (response.status === 200) return response;
    throw new AdapterError('download_failed', `${start.host} answered with status ${response.status}.`);
  } catch (thrown) {
    const error = thrown instanceof TypeError && thrown.cause ? thrown.cause : thrown;
    if (error instanceof AdapterError) throw error;
    throw new AdapterError(
      'download_failed',
      `Nothing could be fetched from ${start.host}: ${messageOf(error)}`,
    );
  } finally {
    await dispatcher.destroy();
  }
}

const notPublic = (host: string): AdapterError =>
  new AdapterError('url_not_allowed', `${host} is a private address, from which nothing is fetched.`, {
    hint: 'Give a public address, or the path of the file.',
  });
