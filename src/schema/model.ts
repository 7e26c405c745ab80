export const JSON_TYPES = ['string', 'integer', 'number', 'boolean', 'array', 'object', 'null'] as const;
export type JsonType = (typeof JSON_TYPES)[number];

/** Where a part stands in the plugin's own schema. A symbol survives a spread, and no clone or JSON. */
export const ORIGIN = Symbol('origin');
/** Marks a part whose type its author declared in a way that WordPress does not check. */
export const UNCHECKED = Symbol('unchecked');

/** The subset of JSON Schema 2020-12 that a repaired schema is written in. */
export type JsonSchema = {
  type?: JsonType | JsonType[];
  title?: string;
  description?: string;
  default?: unknown;
  examples?: unknown[];
  enum?: unknown[];
  anyOf?: JsonSchema[];
  format?: string;
  pattern?: string;
  minLength?: number;
  maxLength?: number;
  minimum?: number;
  maximum?: number;
  exclusiveMinimum?: number;
  exclusiveMaximum?: number;
  multipleOf?: number;
  items?: JsonSchema;
  minItems?: number;
  maxItems?: number;
  uniqueItems?: boolean;
  properties?: Record<string, JsonSchema>;
  required?: string[];
  additionalProperties?: false | JsonSchema;
  minProperties?: number;
  maxProperties?: number;
  [ORIGIN]?: string;
  [UNCHECKED]?: true;
  [keyword: string]: unknown;
};

export type Change = {
  /** A JSON pointer into the schema as WordPress lists it. */
  pointer: string;
  /** A stable id. */
  rule: string;
  message: string;
  /** Whether the result no longer states, as a keyword, something that the original did. */
  lossy: boolean;
};

export type Report = (change: Change) => void;

export type SchemaErrorCode =
  | 'schema_too_large'
  | 'schema_too_deep'
  | 'schema_references_too_large'
  | 'schema_exceeds_dialect'
  | 'schema_path_not_found'
  | 'invalid_arguments';

export class SchemaError extends Error {
  override readonly name = 'SchemaError';

  constructor(
    readonly code: SchemaErrorCode,
    message: string,
  ) {
    super(message);
  }
}
