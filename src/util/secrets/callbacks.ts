import { identifierWords } from '../text.js';
import { mayHoldSecret } from './names.js';
import { MASK } from './text.js';

/** An address that the site itself calls, such as a webhook's `delivery_url`. */
const CALLBACK =
  /(^|_)(delivery|webhook|hook|callback|postback|notify|notification|ipn|endpoint|payload|ping)_(ur[il]|address)s?$|(^|_)(webhook|endpoint)s?$/;
const CREDENTIAL = /(key|sig|signature|code|hash)$/i;
const RANDOM = /^(?=.*\d)(?=.*[a-z])(?![a-z\d]{1,12}([_-][a-z]+|[_-]\d+)+$)[\w%=+.~-]{16,}$/i;

export const namesCallback = (name: string): boolean =>
  CALLBACK.test(identifierWords(name.slice(0, 200)).join('_'));

/** Whoever knows such an address can post to it, so the credentials in its path and its query are masked. */
export function maskCallback(url: string): string {
  const [, origin, path = '', query = ''] = /^(https?:\/\/[^/?#\s]+)([^?\s]*)(\S*)$/i.exec(url) ?? [];
  if (!origin) return url;
  const segments = path.split('/').map((segment) => (RANDOM.test(segment) ? MASK : segment));
  const parameters = query.replace(/([?&])([^=&]+)=([^&#]+)/g, (pair, mark, name, value) =>
    mayHoldSecret(name, value) || CREDENTIAL.test(name) || RANDOM.test(value)
      ? `${mark}${name}=${MASK}`
      : pair,
  );
  return origin + segments.join('/') + parameters;
}
