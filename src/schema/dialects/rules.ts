export const DIALECTS = [
  'mcp',
  'anthropic',
  'anthropic-strict',
  'openai',
  'openai-strict',
  'gemini',
] as const;
export type Dialect = (typeof DIALECTS)[number];

/** What a provider counts, and refuses too much of. */
export type Measure = 'depth' | 'properties' | 'nameCharacters' | 'optionalProperties' | 'unions';

export interface Rules {
  /** `split`: every schema has one type or is a bare `anyOf`. `merge`: and no type comes twice in it. */
  unions: 'keep' | 'split' | 'merge';
  /** Whether a property that takes any value must list the types. */
  typedProperties: boolean;
  /** Whether every object must be closed, which leaves only JSON text for free-form values. */
  closedObjects: boolean;
  /** Whether every property must be required, with null standing for "absent". */
  allRequired: boolean;
  /** The names that a property may have. */
  propertyName?: RegExp;
  /** The keywords that cannot be stated, always or with certain values. They move to the description. */
  refuses: Readonly<Record<string, (value: never) => boolean>>;
  /** In a whole schema. */
  maxEnumMembers?: number;
  limits: Readonly<Partial<Record<Measure, number>>>;
}

const always = (...keywords: string[]): Rules['refuses'] =>
  Object.fromEntries(keywords.map((keyword) => [keyword, () => true]));

const notPlainWords = (members: unknown[]): boolean =>
  members.some((member) => typeof member !== 'string' || member === '');

/** A strict provider enforces a format, and WordPress takes more than the standard for the others. */
const strictFormat = (format: string): boolean => format !== 'email' && format !== 'uuid';
const needsBacktracking = (pattern: string): boolean => /\(\?[=!<]|\\[1-9kpP]/.test(pattern);

const NOT_STRICT = ['minLength', 'maxLength', 'uniqueItems', 'minProperties', 'maxProperties', 'examples'];
const EXCLUSIVE = ['exclusiveMinimum', 'exclusiveMaximum'];
const ANTHROPIC_NAME = /^[a-zA-Z0-9_.-]{1,64}$/;

const PERMISSIVE: Rules = {
  unions: 'keep',
  typedProperties: false,
  closedObjects: false,
  allRequired: false,
  refuses: {},
  limits: {},
};
const STRICT: Rules = { ...PERMISSIVE, unions: 'merge', closedObjects: true };

export const RULES: Readonly<Record<Dialect, Rules>> = {
  // A client passes the schema on to a provider that we cannot see, often Gemini's OpenAPI subset.
  mcp: {
    ...PERMISSIVE,
    unions: 'split',
    typedProperties: true,
    propertyName: ANTHROPIC_NAME,
    refuses: {
      ...always('format', 'examples', 'multipleOf', 'uniqueItems', ...EXCLUSIVE),
      enum: notPlainWords,
    },
  },
  anthropic: { ...PERMISSIVE, propertyName: ANTHROPIC_NAME },
  'anthropic-strict': {
    ...STRICT,
    propertyName: ANTHROPIC_NAME,
    refuses: {
      ...always(...NOT_STRICT, ...EXCLUSIVE, 'minimum', 'maximum', 'multipleOf', 'maxItems'),
      minItems: (count: number) => count > 1,
      format: strictFormat,
      pattern: needsBacktracking,
    },
    limits: { optionalProperties: 24, unions: 16 },
  },
  openai: PERMISSIVE,
  'openai-strict': {
    ...STRICT,
    allRequired: true,
    refuses: {
      ...always(...NOT_STRICT, 'default'),
      enum: (members: unknown[]) => members.length > 250 && members.join('').length > 15_000,
      format: strictFormat,
      pattern: needsBacktracking,
    },
    maxEnumMembers: 1000,
    limits: { depth: 10, properties: 5000, nameCharacters: 120_000 },
  },
  gemini: {
    ...PERMISSIVE,
    unions: 'split',
    typedProperties: true,
    propertyName: /^[a-zA-Z_]\w{0,63}$/,
    refuses: {
      ...always(...NOT_STRICT, ...EXCLUSIVE, 'default', 'pattern', 'multipleOf'),
      enum: notPlainWords,
      format: (format: string) => format !== 'date-time',
    },
  },
};
