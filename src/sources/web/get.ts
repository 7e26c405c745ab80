import type { Dispatcher } from 'undici';
import type { WebResponse } from '../../site/web.js';
import { AdapterError } from '../../util/errors.js';

const MAX_REDIRECTS = 5;

export interface GetOptions {
  readonly dispatcher: Dispatcher;
  readonly method?: 'GET' | 'HEAD' | 'POST' | undefined;
  readonly headers?: Readonly<Record<string, string>> | undefined;
  readonly maxMegabytes: number;
  readonly signal: AbortSignal;
  /** Where to go for a redirect. Undefined gives the redirect itself. */
  follow(target: URL): URL | undefined;
}

/** One request without credentials, with its redirects. */
export async function get(start: URL, options: GetOptions): Promise<WebResponse> {
  const { fetch } = await import('undici');
  const { dispatcher, method, signal, maxMegabytes, follow } = options;
  let url = start;
  for (let redirects = 0; redirects <= MAX_REDIRECTS; redirects++) {
    const headers = { 'user-agent': 'wp-abilities', ...options.headers };
    const response = await fetch(url, { method, headers, redirect: 'manual', signal, dispatcher });
    const location = /^30[12378]$/.test(String(response.status)) && response.headers.get('location');
    const next = location && URL.canParse(location, url.href) ? follow(new URL(location, url)) : undefined;
    if (!next) {
      const body = await readBody(response.body, maxMegabytes);
      return { url: url.href, status: response.status, headers: response.headers, body };
    }
    await response.body?.cancel();
    url = next;
  }
  throw new AdapterError('too_many_redirects', `${start.href} redirects more than ${MAX_REDIRECTS} times.`);
}

/** Counts what arrives after decompression, whatever the headers claim. */
async function readBody(body: AsyncIterable<Uint8Array> | null, maxMegabytes: number): Promise<Uint8Array> {
  const chunks: Uint8Array[] = [];
  let size = 0;
  for await (const chunk of body ?? []) {
    size += chunk.length;
    if (size > maxMegabytes * 1024 * 1024)
      throw new AdapterError('file_too_large', `What that address gives is larger than ${maxMegabytes} MB.`);
    chunks.push(chunk);
  }
  return Buffer.concat(chunks);
}
