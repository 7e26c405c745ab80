export interface WebResponse {
  /** Where the request ended, after redirects. */
  readonly url: string;
  readonly status: number;
  readonly headers: Pick<Headers, 'get'>;
  readonly body: Uint8Array;
}

/** Requests that carry no credentials. */
export interface Web {
  /** A page of the site, by its address or path. A redirect to another origin is given, not followed. */
  visit(url: string, method?: 'GET' | 'HEAD'): Promise<WebResponse>;
  /** A file at a public address. */
  download(url: string): Promise<WebResponse>;
  /** The full address of a page of the site. Undefined if `visit` would refuse it. */
  pageUrl(url: string): string | undefined;
}
