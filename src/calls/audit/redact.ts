import { asObject, isObject, type JsonObject } from '../../util/json.js';
import { mayHoldSecret, namesSecret } from '../../util/secrets/names.js';
import { replaceSecrets, URL_PASSWORD } from '../../util/secrets/text.js';

const MASK = '[redacted]';
const MAX_DEPTH = 64;
const MAX_EMBEDDED_JSON = 1_000_000;
/** Anything shorter would also match ordinary words in a message. */
const MIN_SCRUBBED_LENGTH = 4;
/** Messages quote only the start of a long value. */
const RECOGNISED_BY = 16;

/** A log also masks what a result keeps, since an agent may need it there: any token or key in a link. */
const IN_QUERY_OR_HEADER =
  /(?<=[?&;][\w-]{0,30}(?:token|key|secret|password|signature)=)[^\s&#"']+|(?<=\bBearer )[\w.~+/=-]{16,}/gi;

export interface Redaction {
  /** The input with each secret masked. */
  readonly value: unknown;
  /** Masks the same secrets in a text, such as an error that quotes the input. */
  scrub(text: string): string;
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

  const maskOnce = (secret: string) => (secret === MASK ? MASK : mask(secret));

  const visit = (value: unknown, schema: JsonObject, depth: number): unknown => {
    if (depth > MAX_DEPTH || schema.writeOnly === true || schema.format === 'password') return mask(value);
    if (Array.isArray(value)) return value.map((item) => visit(item, asObject(schema.items), depth + 1));
    if (typeof value === 'string') {
      const text = keepTexts ? value : visitText(value, schema, depth);
      return text.replace(URL_PASSWORD, maskOnce);
    }
    if (!isObject(value)) return value;
    const valueIsSecret = namesSecret(value, mayHoldSecret);
    const entries = Object.entries(value).map(([key, child]) => {
      const holdsSecret = mayHoldSecret(key, child) || (valueIsSecret && /value|^data$/i.test(key));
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
        mayHoldSecret(key, secret) ? `"${key}":"${mask(secret)}` : pair,
      );
      return replaceSecrets(pairs.replace(IN_QUERY_OR_HEADER, maskOnce), maskOnce);
    }
    const masked = JSON.stringify(visit(embedded, schema, depth + 1));
    return masked.includes(MASK) ? masked : text;
  };

  const value = visit(input, asObject(inputSchema), 0);
  return { value, scrub: (text) => [...secrets].reduce(withoutSecret, text) };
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
