/** The proxies that the environment names, as undici's EnvHttpProxyAgent takes them. curl reads them the same way. */
export function proxyOptions(env: Readonly<Record<string, string | undefined>>): {
  httpProxy: string;
  httpsProxy: string;
  noProxy: string;
  proxyTunnel: boolean;
} {
  const read = (name: string) => env[name.toLowerCase()] || env[name] || '';
  const proxy = (name: string) => (read(name) || read('ALL_PROXY')).replace(/^(?!\w+:\/\/)(?=.)/, 'http://');
  return {
    httpProxy: proxy('HTTP_PROXY'),
    httpsProxy: proxy('HTTPS_PROXY'),
    noProxy: read('NO_PROXY'),
    // Proxies commonly allow CONNECT to port 443 alone.
    proxyTunnel: false,
  };
}
