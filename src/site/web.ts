export interface WebResponse {
  /** Where the request ended, after redirects. */
  readonly url: string;
  readonly status: number;
  readonly headers: Pick<Headers, 'get'>;
  readonly body: Uint8Array;
}

export interface ScreenshotOptions {
  readonly width: number;
  /** How many pixels down the page the picture starts. */
  readonly top: number;
  /** The browser's program. By default, the one that is installed. */
  readonly browser: string | undefined;
}

export interface Screenshot {
  /** A PNG or a JPEG, as base64. */
  readonly data: string;
  readonly height: number;
  readonly pageHeight: number;
  readonly isLoaded: boolean;
}

export interface ProbeOptions {
  readonly method: 'GET' | 'POST';
  readonly headers: Readonly<Record<string, string>>;
  readonly timeoutMs: number;
}

/** Requests that carry no credentials. */
export interface Web {
  /** A page of the site, by its address or path. A redirect to another origin is given, not followed. */
  visit(url: string, method?: 'GET' | 'HEAD'): Promise<WebResponse>;
  screenshot(url: string, options: ScreenshotOptions): Promise<Screenshot>;
  /** As `visit`, but also for the login page and wp-admin. It is for our own checks, never for an address from an agent. */
  probe(url: string, options: ProbeOptions): Promise<WebResponse>;
  /** A file at a public address. */
  download(url: string): Promise<WebResponse>;
  /** The full address of a page of the site. Undefined if `visit` would refuse it. */
  pageUrl(url: string): string | undefined;
}
