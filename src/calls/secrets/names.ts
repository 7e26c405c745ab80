/** What a name must end in. `api_key` holds a secret; `api_key_id` and `password_hint` do not. */
const SECRET =
  /(^|_)(pass|pwd|pw|salts?|jwt|bearer|authorization|(auth|session|set)_cookie|credentials?|dsn|pem)$|(password|passwd|passphrase|passcode|secret)s?$|(^|_)(api|app|access|account|auth|secret|private|priv|license|licence|consumer|client|signing|signature|encryption|activation|webhook|master|server|transaction|merchant|shared|security|hmac|nonce|logged_in|subscription|application)_?keys?$|(^|_)(recovery|backup)_codes$|connection_string$|(^|_)api_signature$/;
/** The same value in another form or for another mode, as in `secret_key_live` or `password_hash`. */
const VARIANT =
  /(_(live|test|sandbox|prod|production|dev|value|hash|plain|plaintext|raw|encrypted|base64|json|v?\d+))+$/;
const PUBLIC = /(^|_)(public|publishable|has|is|use|requires?|show|enable|first|second)_/;
const TOKEN = /tokens?$/;
/** What an agent must send back to read on, or to pass a plugin's own confirmation. */
const HANDLE =
  /page|paging|pagination|cursor|next|prev|continu|resum|scroll|sync|confirm|approv|preview|dry_run|undo|rollback|idempoten|claim|lock|version|revision|upload|job|batch|operation|design|style|colou?r|theme/;
/** Services name their key after themselves, as in `stripe_key`, so there the value decides. */
const OWN_KEY =
  /(^|_)(meta|order|cache|idempotency|field|group|object|site|sort|primary|foreign|option|storage|file|cart|item|row|post)_keys?$/;
const RANDOM = /^(?=.*\d)(?=.*[a-z])(?=.*[A-Z])[\w.+/=-]{24,}$/;

const snakeCase = (name: string) =>
  name
    .slice(0, 200)
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[^a-z\d]+/gi, '_')
    .toLowerCase();

export function isHandle(text: string): boolean {
  return HANDLE.test(snakeCase(text));
}

/**
 * Whether a result's member of this name holds a secret. It is narrower than the audit log's test, since a value
 * that is wrongly masked here stops a job. A bare `token` is none where `nearHandle` says that it has that use.
 */
export function holdsSecret(name: string, value: unknown, nearHandle = false): boolean {
  const words = snakeCase(name).replace(VARIANT, '');
  if (PUBLIC.test(words)) return false;
  if (SECRET.test(words)) return true;
  if (TOKEN.test(words))
    return words === 'token'
      ? !nearHandle
      : /(access|refresh|auth|api|bearer)_?tokens?$/.test(words) || !HANDLE.test(words);
  return (
    /(^|_)(key|sk|licen[cs]e)$/.test(words) &&
    !OWN_KEY.test(words) &&
    typeof value === 'string' &&
    RANDOM.test(value)
  );
}
