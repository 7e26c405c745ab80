import { SiteError } from '../../util/errors.js';
import { oneLine } from '../../util/text.js';

const NOT_TLS = /^(ERR_SSL_WRONG_VERSION_NUMBER|ERR_SSL_PACKET_LENGTH_TOO_LONG|EPROTO)$/;
const TLS = /CERT|SSL|TLS|UNABLE_TO_(VERIFY|GET)/;
const NO_SUCH_HOST = /^(ENOTFOUND|EAI_AGAIN)$/;
const NO_CONNECTION = /^(ECONNREFUSED|EHOSTUNREACH|ENETUNREACH|EADDRNOTAVAIL|UND_ERR_CONNECT_TIMEOUT)$/;

/** Names the cause of a failed exchange, and whether the request can have arrived. */
export function networkError(error: unknown, url: URL): SiteError {
  const { code = '', message, syscall } = rootCause(error);
  const unreached = (kind: string, text: string, hint: string) =>
    new SiteError(kind, text, { fault: 'unreached', hint });

  if (NOT_TLS.test(code) || /before secure TLS connection/.test(message)) {
    return unreached(
      'tls_error',
      `${url.host} does not speak HTTPS (${code}).`,
      'If the site is plain HTTP, start its address with http://.',
    );
  }
  if (TLS.test(code)) {
    return unreached(
      'tls_error',
      `The TLS certificate of ${url.host} was not accepted: ${oneLine(message, 200)} (${code}).`,
      "For a local or company certificate, set NODE_EXTRA_CA_CERTS to its authority's PEM file and restart.",
    );
  }
  if (NO_SUCH_HOST.test(code)) {
    return unreached(
      'site_unreachable',
      `The name ${url.hostname} was not found (${code}).`,
      'Check the address, and HTTPS_PROXY if it is set.',
    );
  }
  if (/^Proxy (response|Authentication)/.test(message)) {
    return unreached(
      'proxy_error',
      `The proxy refused the connection: ${message}.`,
      'Check HTTP_PROXY, HTTPS_PROXY and NO_PROXY.',
    );
  }
  if (NO_CONNECTION.test(code) || syscall === 'connect' || message === 'bad port') {
    return unreached(
      'site_unreachable',
      `Could not connect to ${url.host} (${code || message}).`,
      'Check the address, that the site is up, and the proxy if one is set. No restart is needed once it is back.',
    );
  }
  return new SiteError(
    'connection_lost',
    `The connection to ${url.host} broke (${code || 'no cause given'}).`,
    {
      fault: 'unanswered',
    },
  );
}

function rootCause(error: unknown): NodeJS.ErrnoException {
  if (!(error instanceof Error)) return new Error(String(error));
  const inner = error instanceof AggregateError ? error.errors[0] : error.cause;
  return inner instanceof Error ? rootCause(inner) : error;
}
