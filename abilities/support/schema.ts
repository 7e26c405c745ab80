import type { JsonObject } from '../../src/util/json.js';

export type Properties = Readonly<Record<string, JsonObject>>;

const typed =
  (type: string) =>
  (description?: string, more: JsonObject = {}): JsonObject => ({ type, description, ...more });

export const string = typed('string');
export const integer = typed('integer');
export const boolean = typed('boolean');
/** An object whose keys the site decides. */
export const map = typed('object');

export const id = (description: string): JsonObject => integer(description, { minimum: 1 });

export const choice = (description: string, values: readonly string[], fallback?: string): JsonObject =>
  string(description, { enum: values, default: fallback });

export const list = (description: string | undefined, items: JsonObject): JsonObject => ({
  type: 'array',
  description,
  items,
});

export const object = (properties: Properties, required?: readonly string[]): JsonObject => ({
  type: 'object',
  properties,
  required,
});
