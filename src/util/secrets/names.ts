import type { JsonObject } from '../json.js';
import { identifierWords } from '../text.js';

/** What a name must end in. `api_key` holds a secret; `api_key_id` and `password_hint` do not. */
const SECRET =
  /(^|_)(pass|pwd|pw|salts?|jwt|bearer|authorization|(auth|session|set)_cookie|credentials?|dsn|pem)$|(password|passwd|passphrase|passcode|secret)s?$|(^|_)(api|app|access|account|auth|secret|private|priv|license|licence|consumer|client|signing|signature|encryption|activation|webhook|master|server|transaction|merchant|shared|security|hmac|nonce|logged_in|subscription|application)_?keys?$|(^|_)(recovery|backup)_codes$|connection_string$|(^|_)api_signature$/;
/** What payment gateways and other services call the secret that signs their messages. */
const SIGNS_MESSAGES =
  /pass_(phrase|word|code)$|(^|_)secret_?(word|code|phrase|string|pin)$|(^|_)sha_?\d*_?(in|out)$|(^|_)(trans|txn|working|hash|hashing|sha\d*|md5|mac|sign|salt|cipher|crypt|enc|aes|rsa|secure|checksum|integrity|terminal|gateway|integration|ipn)_?keys?$|(^|_)hash_?iv$/;
/** The same value in another form or for another mode, as in `secret_key_live` or `password_hash`. */
const VARIANT =
  /(_(live|test|sandbox|prod|production|dev|value|hash|plain|plaintext|raw|encrypted|base64|json|v?\d+)|(?<=secret|key|pass|password|phrase|salt)_?(sha_?\d*|md5|hmac|\d+))+$/;
const PUBLIC = /(^|_)(public|publishable|has|is|use|requires?|show|enable|first|second)_/;
const TOKEN = /tokens?$/;
/** What an agent must send back to read on, or to pass a plugin's own confirmation. */
const HANDLE =
  /page|paging|pagination|cursor|next|prev|continu|resum|scroll|sync|confirm|approv|preview|dry_run|undo|rollback|idempoten|claim|lock|version|revision|upload|job|batch|operation|design|style|colou?r|theme/;
/** Services name their key after themselves, as in `stripe_key`, so there the value decides. */
const OWN_KEY =
  /(^|_)(meta|display|order|cache|idempotency|field|group|object|site|sort|primary|foreign|option|storage|file|cart|item|row|post)_keys?$/;
/** A key that only names something, such as `contact_form`, `step-2` or `field_5f3a1c`, looks like this. */
const IDENTIFIER =
  /^(.{0,7}|[a-z]+([_./:-][a-z]+)*([_-]?\d{1,4})?|(field|group|layout|taxonomy|post_type|ui_options_page)_\w+)$/;
const RANDOM = /^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[\w.+/=-]{24,}$/;

/** Anything that might hold a secret, anywhere in the name. */
const SENSITIVE =
  /(^|_)(pass|pwd|pw|pin|otp|auth|jwt|salt|nonce|cvc|cvv|ssn|iban|dsn|bearer|cookies?|authorization)(_|$)|pass(word|wd|phrase|code)|secret|credential|token($|_)|card_?number|(api|app|access|auth|private|license|licence|consumer|client|signing|encryption|activation|webhook)_?key/;
const NAMES_A_VALUE = /(name|key|option|setting|field|id|slug|path|constant)$/i;

const snakeCase = (name: string) => identifierWords(name.slice(0, 200)).join('_');

export function isHandle(text: string): boolean {
  return HANDLE.test(snakeCase(text));
}

/**
 * Whether a result's member of this name holds a secret. The test is narrow, since a value that is wrongly masked
 * there stops a job. A bare `token` is none where `nearHandle` says that it has that use.
 */
export function holdsSecret(name: string, value: unknown, nearHandle = false): boolean {
  const words = snakeCase(name).replace(VARIANT, '');
  if (PUBLIC.test(words)) return false;
  if (SECRET.test(words) || SIGNS_MESSAGES.test(words)) return true;
  if (TOKEN.test(words))
    return words === 'token'
      ? !nearHandle
      : /(access|refresh|auth|api|bearer)_?tokens?$/.test(words) || !HANDLE.test(words);
  if (typeof value !== 'string' || OWN_KEY.test(words)) return false;
  if (/_key$/.test(words) && !HANDLE.test(words)) return !IDENTIFIER.test(value) && !/\s/.test(value);
  return /(^|_)(key|sk|licen[cs]e)$/.test(words) && RANDOM.test(value);
}

/** A field of a settings form, such as `{id: "x_key", label: "Shared secret", value: …}`, whose label or id says so. */
export function isSecretSetting({ id, label, title, value, options }: JsonObject): boolean {
  const caption = label ?? title;
  if (typeof caption !== 'string' || typeof value !== 'string' || options) return false;
  const words = snakeCase(String(id ?? '')).replace(VARIANT, '');
  const isKey = /key$|signature$/.test(words) && !PUBLIC.test(words) && !OWN_KEY.test(words);
  return isKey || holdsSecret(caption.replace(/\(.*\)/, ''), value);
}

/** The wider test of logs, where a value that is wrongly masked does no harm. */
export function mayHoldSecret(name: string, value: unknown): boolean {
  return SENSITIVE.test(snakeCase(name)) || holdsSecret(name, value);
}

/** As in `{option_name: "smtp_password", option_value: …}`. */
export function namesSecret(object: JsonObject, test: typeof mayHoldSecret = holdsSecret): boolean {
  return Object.entries(object).some(
    ([key, name]) =>
      typeof name === 'string' &&
      NAMES_A_VALUE.test(key) &&
      /^\S{1,200}$/.test(name) &&
      test(name, object.value),
  );
}
