import { asObject, isObject, type JsonObject } from '../../util/json.js';

const MASK = '[redacted]';
const MAX_DEPTH = 64;
const MAX_EMBEDDED_JSON = 1_000_000;
/** Anything shorter would also match ordinary words in a message. */
const MIN_SCRUBBED_LENGTH = 4;
/** Messages quote only the start of a long value. */
const RECOGNISED_BY = 16;

/** Matched against a name written as `snake_case`. */
const SECRET_NAME =
  /(^|_)(pass|pwd|pw|pin|otp|auth|jwt|salt|nonce|cvc|cvv|ssn|iban|dsn|bearer|cookies?|authorization)(_|$)|pass(word|wd|phrase|code)|secret|credential|token($|_)|card_?number|(api|app|access|auth|private|license|licence|consumer|client|signing|encryption|activation|webhook)_?key/;
const URL_PASSWORD = /(?<=:\/\/[^\s/:@]{1,100}:)[^\s/@]{1,200}(?=@)/g;
/** Other secrets that show by their form: in a query, in a header, or with a well-known prefix. */
const SECRET_TEXT =
  /(?<=[?&;][\w-]{0,30}(?:token|key|secret|password|signature)=)[^\s&#"']+|(?<=\bBearer )[\w.~+/=-]{16,}|\b(?:[sr]k[-_](?:live|test|proj|ant)[-_]|gh[pousr]_|xox[abp]-|whsec_|AKIA)[\w-]{12,}|-----BEGIN [A-Z ]{0,20}PRIVATE KEY-----[^-]*/gi;

export interface Redaction {
  /** The input with each secret masked. */
  readonly value: unknown;
  /** Masks the same secrets in a text, such as an error that quotes the input. */
  scrub(text: string): string;
}

export function isSecretName(name: string): boolean {
  const words = name
    .slice(0, 200)
    .replace(/([a-z\d])([A-Z])/g, '$1_$2')
    .replace(/[^a-z\d]+/gi, '_');
  return SECRET_NAME.test(words.toLowerCase());
}

/**
 * Finds secrets by their name, by their schema and by their form. For a person who must judge the input,
 * `keepTexts` leaves texts whole, or a model could hide anything by dressing it as a secret.
 */
export function redact(input: unknown, inputSchema?: unknown, { keepTexts = false } = {}): Redaction {
  const secrets = new Set<string>();

  const mask = (value: unknown, depth = 0): string => {
    if (typeof value === 'string' || typeof value === 'number') secrets.add(String(value));
    else if (depth < MAX_DEPTH) for (const child of Object.values(value ?? {})) mask(child, depth + 1);
    return MASK;
  };

  const visit = (value: unknown, schema: JsonObject, depth: number): unknown => {
    if (depth > MAX_DEPTH || schema.writeOnly === true || schema.format === 'password') return mask(value);
    if (Array.isArray(value)) return value.map((item) => visit(item, asObject(schema.items), depth + 1));
    if (typeof value === 'string') {
      const text = keepTexts ? value : visitText(value, schema, depth);
      return text.replace(URL_PASSWORD, (secret) => (secret === MASK ? MASK : mask(secret)));
    }
    if (!isObject(value)) return value;
    const valueIsSecret = namesSecret(value);
    const entries = Object.entries(value).map(([key, child]) => {
      const holdsSecret = isSecretName(key) || (valueIsSecret && /value|^data$/i.test(key));
      if (holdsSecret && typeof child !== 'boolean' && child !== null && child !== '')
        return [key, mask(child)];
      return [key, visit(child, asObject(asObject(schema.properties)[key]), depth + 1)];
    });
    return Object.fromEntries(entries);
  };

  const visitText = (text: string, schema: JsonObject, depth: number): string => {
    const embedded = parseContainer(text);
    if (embedded === undefined) {
      // JSON that does not parse is what a model sends by mistake, and it may still name a secret.
      const pairs = text.replace(/"([\w-]{1,60})"\s*:\s*"([^"]+)/g, (pair, key, secret) =>
        isSecretName(key) ? `"${key}":"${mask(secret)}` : pair,
      );
      return pairs.replace(SECRET_TEXT, (secret) => mask(secret));
    }
    const masked = JSON.stringify(visit(embedded, schema, depth + 1));
    return masked.includes(MASK) ? masked : text;
  };

  const value = visit(input, asObject(inputSchema), 0);
  return { value, scrub: (text) => [...secrets].reduce(withoutSecret, text) };
}

/** As in `{option_name: "smtp_password", option_value: …}`. */
function namesSecret(object: JsonObject): boolean {
  return Object.entries(object).some(
    ([key, name]) =>
      /(name|key|option|setting|field|id|slug|path)$/i.test(key) &&
      typeof name === 'string' &&
      /^\S{1,200}$/.test(name) &&
      isSecretName(name),
  );
}

function parseContainer(text: string): unknown {
  try {
    return text.length <= MAX_EMBEDDED_JSON && /^\s*[[{]/.test(text) ? JSON.parse(text) : undefined;
  } catch {
    return undefined;
  }
}

function withoutSecret(text: string, secret: string): string {
  if (secret.length < MIN_SCRUBBED_LENGTH) return text;
  const spellings = new Set([secret, JSON.stringify(secret).slice(1, -1)]);
  return [...spellings].reduce((masked, spelling) => {
    const [head = '', ...tails] = withoutCutStart(masked, spelling).split(spelling.slice(0, RECOGNISED_BY));
    const rest = spelling.slice(RECOGNISED_BY);
    return [head, ...tails.map((tail) => tail.slice(sharedLength(tail, rest)))].join(MASK);
  }, text);
}

/** A quotation may be cut before enough of the secret has come to recognise it. */
function withoutCutStart(text: string, secret: string): string {
  let masked = text;
  for (let length = Math.min(secret.length, RECOGNISED_BY) - 1; length >= MIN_SCRUBBED_LENGTH; length--) {
    masked = masked.replaceAll(`${secret.slice(0, length)}…`, MASK);
  }
  return masked;
}

function sharedLength(a: string, b: string): number {
  let length = 0;
  while (length < b.length && a[length] === b[length]) length++;
  return length;
}
