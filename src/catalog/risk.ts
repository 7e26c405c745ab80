import { asObject } from '../util/json.js';
import { ONLY_LOOKS, RISK_RULES } from './risk-rules.js';

const MAX_DESCRIPTION = 600;
const MAX_DEPTH = 3;

const compiled = new Map<string, RegExp>();

function matches(pattern: string, text: string): boolean {
  const regex = compiled.get(pattern) ?? new RegExp(pattern);
  compiled.set(pattern, regex);
  return regex.test(text);
}

/** Why a write counts as destructive although it may delete nothing. The companion plugin has the same function. */
export function riskOf(name: string, description: string, inputSchema: unknown): string | undefined {
  const texts = {
    name: subjectOf(name),
    description: description.trim().slice(0, MAX_DESCRIPTION).toLowerCase().replace(/\s+/g, ' '),
    input: propertyNames(inputSchema, 0).join(' '),
  };
  if (matches(ONLY_LOOKS, split(name.slice(name.lastIndexOf('/') + 1), ' '))) return undefined;
  return RISK_RULES.find(
    (rule) =>
      (['name', 'description', 'input'] as const).every(
        (key) => !rule[key] || matches(rule[key], texts[key]),
      ) && !(rule.except && matches(rule.except, texts.name)),
  )?.reason;
}

/** A namespace can be the noun, as in `users/create`. One such as `acme-theme` is only a brand. */
function subjectOf(name: string): string {
  const [own = '', namespace = ''] = name.split('/').reverse();
  const words = split(own, ' ').replace(/ v\d+$/, '');
  return /^[a-z]+s$|^(db|database|cron)$/.test(namespace) || !words.includes(' ')
    ? `${split(namespace, ' ')} ${words}`
    : words;
}

function propertyNames(schema: unknown, depth: number, prefix = ''): string[] {
  if (depth > MAX_DEPTH) return [];
  const { properties, items, oneOf, anyOf, allOf } = asObject(schema);
  return [
    ...Object.entries(asObject(properties)).flatMap(([key, child]) => [
      prefix + split(key, '_'),
      ...propertyNames(child, depth + 1, '.'),
    ]),
    ...[items, oneOf, anyOf, allOf]
      .flat()
      .flatMap((part) => (part ? propertyNames(part, depth + 1, prefix) : [])),
  ];
}

function split(text: string, separator: string): string {
  return text
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .replace(/[^a-z0-9]+/g, separator);
}

/** Whether this input makes a plain write move money, as when an order's status is set to refunded. */
export function refundsByStatus(input: unknown): boolean {
  return Object.entries(asObject(input)).some(
    ([name, value]) =>
      /(status|state)$/i.test(name) && typeof value === 'string' && /(^|[-_])refund(ed)?$/i.test(value),
  );
}
