import fc from 'fast-check';

// Schemas as plugins write them, faults included, and inputs aimed at them.

const NAMES = [
  'id',
  'a',
  'b',
  'a_b',
  'a-b',
  'a b',
  'größe',
  '1st',
  'constructor',
  'other_properties',
  'input',
];
const WORDS = ['', 'a', 'draft', 'two words', 'é', '5', 'true', 'null', '"q"', '{"a":1}', 'x@example.com'];
const SCALARS = ['string', 'integer', 'number', 'boolean', 'null'];

const some = (model) => fc.record(model, { requiredKeys: [], noNullPrototype: true });
const merged = (...parts) => fc.tuple(...parts).map((objects) => Object.assign({}, ...objects));
const rarely = (model) => fc.oneof({ arbitrary: fc.constant({}), weight: 4 }, some(model));
const name = fc.constantFrom(...NAMES);
const small = fc.integer({ min: 0, max: 3 });

const scalarValue = {
  string: fc.constantFrom(...WORDS),
  integer: fc.integer({ min: -1, max: 5 }),
  number: fc.constantFrom(0, 0.5, 1, 2.5, 4),
  boolean: fc.boolean(),
  null: fc.constant(null),
};
const anyScalar = fc.oneof(...Object.values(scalarValue));
const dictionary = (value, maxKeys) => fc.dictionary(name, value, { maxKeys, noNullPrototype: true });
const anyValue = fc.oneof(
  anyScalar,
  fc.array(anyScalar, { maxLength: 2 }),
  fc.dictionary(fc.constantFrom('k', 'k 2'), anyScalar),
);

const constraints = merged(
  rarely({
    minLength: small,
    maxLength: fc.constantFrom(4, '9'),
    pattern: fc.constantFrom('^\\w+$', '^[a-z]*$', '(?i)A'),
  }),
  rarely({ format: fc.constantFrom('email', 'uri', 'date-time', 'text-field') }),
  rarely({
    minimum: small,
    maximum: fc.constantFrom(4, '5'),
    exclusiveMinimum: fc.constantFrom(true, false, 2),
    multipleOf: fc.constantFrom(2, 0.5),
  }),
  rarely({
    minItems: small,
    maxItems: small,
    uniqueItems: fc.boolean(),
    minProperties: small,
    maxProperties: small,
  }),
  rarely({
    const: anyScalar,
    default: anyValue,
    description: fc.constant('Words.'),
    context: fc.constant(['edit']),
  }),
);

function schemaOf(depth) {
  const leaf = fc.oneof(
    {
      weight: 6,
      arbitrary: fc
        .constantFrom(...SCALARS)
        .chain((type) =>
          merged(fc.constant({ type }), rarely({ enum: fc.array(scalarValue[type], { maxLength: 4 }) })),
        ),
    },
    {
      weight: 2,
      arbitrary: merged(
        fc.record({
          type: fc.shuffledSubarray([...SCALARS, 'array', 'object'], { minLength: 1, maxLength: 3 }),
        }),
        rarely({ enum: fc.array(anyScalar, { maxLength: 5 }) }),
      ),
    },
    fc.constantFrom(
      { type: 'object' },
      { type: 'array' },
      { type: 'object', properties: [] },
      { type: 'array', items: [] },
    ),
    fc.constantFrom(
      { type: 'mixed' },
      { type: 'bool' },
      { $ref: '#/definitions/gone' },
      { enum: { 0: 'a', 2: 1 } },
      {},
    ),
  );
  if (depth === 0) return merged(leaf, constraints);
  const child = schemaOf(depth - 1);
  const array = fc.record({
    type: fc.constantFrom('array', 'array', ['array', 'null'], ['string', 'array'], ['object', 'array']),
    items: child,
  });
  const variants = fc.array(fc.oneof(child, objectOf(child)), { minLength: 1, maxLength: 3 });
  const union = fc.oneof(fc.record({ anyOf: variants }), fc.record({ oneOf: variants }));
  const needsOne = fc.array(fc.record({ required: fc.tuple(name) }), { minLength: 1, maxLength: 2 });
  const object = merged(objectOf(child), rarely({ anyOf: needsOne, allOf: needsOne }));
  return merged(fc.oneof(leaf, array, union, { arbitrary: object, weight: 3 }), constraints);
}

function objectOf(child) {
  return dictionary(merged(child, rarely({ required: fc.boolean() })), 4).chain((properties) =>
    merged(
      fc.record({
        type: fc.constantFrom('object', 'object', 'object', ['object', 'null'], ['string', 'object']),
      }),
      fc.constant({ properties }),
      some({
        required: fc.subarray(Object.keys(properties)),
        additionalProperties: fc.oneof(fc.boolean(), child),
      }),
      rarely({ patternProperties: fc.record({ '^a': child }) }),
    ),
  );
}

/** What WordPress coerces, and what merely looks like it. */
const sloppyValue = fc.oneof(
  anyValue,
  fc.constantFrom('1', '0', 'FALSE', ' 2', '2.0', '1e0', '9007199254740993', 'a,b', '1,2', { 0: 'a' }, 0, 1),
);

/** A value of the declared types, which may still break a constraint. With `sloppy`, any part may be of any type. */
export function valueFor(schema, sloppy = false) {
  const typed = typedValueFor(schema, sloppy);
  return sloppy ? fc.oneof({ arbitrary: typed, weight: 3 }, sloppyValue) : typed;
}

function typedValueFor(schema, sloppy) {
  const { anyOf, oneOf, ...rest } = schema;
  const variants = oneOf ?? anyOf;
  if (variants?.length) {
    const joined = (variant) => ({
      ...rest,
      ...variant,
      required: [rest.required, variant.required].filter(Array.isArray).flat(),
    });
    return fc.constantFrom(...variants).chain((variant) => valueFor(joined(variant), sloppy));
  }
  const members = Object.values(schema.enum ?? {});
  if (members.length > 0) return fc.constantFrom(...members);
  return fc.constantFrom(...[schema.type].flat()).chain((type) => {
    if (type === 'array') return fc.array(valueFor(schema.items ?? {}, sloppy), { maxLength: 2 });
    if (type !== 'object') return scalarValue[type === 'bool' ? 'boolean' : type] ?? anyValue;
    const declared = Object.entries(schema.properties ?? {});
    const required = Array.isArray(schema.required) ? schema.required : [];
    const properties = fc.record(
      Object.fromEntries(declared.map(([key, part]) => [key, valueFor(part, sloppy)])),
      {
        requiredKeys: [...new Set(required)].filter((key) => declared.some(([other]) => other === key)),
        noNullPrototype: true,
      },
    );
    const { additionalProperties: others = true } = schema;
    const extra =
      others === false
        ? fc.constant({})
        : fc.dictionary(
            fc.constantFrom('extra', 'set_to_null'),
            valueFor(others === true ? {} : others, sloppy),
            { maxKeys: 1 },
          );
    return merged(properties, extra);
  });
}

const asJson = (value) => JSON.parse(JSON.stringify(value));

export function generatedCases({ seed, schemas, sloppy }) {
  const inputs = (schema) => fc.array(valueFor(schema, sloppy), { minLength: 4, maxLength: 4 });
  const root = schemaOf(3).filter((schema) => Object.keys(schema).length > 0);
  const samples = fc.sample(
    root.chain((schema) => fc.tuple(fc.constant(schema), inputs(schema))),
    { seed, numRuns: schemas },
  );
  return asJson(samples).flatMap(([schema, values]) => values.map((input) => ({ schema, input })));
}

export function casesFor(schemas, { seed, sloppy }) {
  return schemas.flatMap((schema, index) =>
    asJson(fc.sample(valueFor(schema, sloppy), { seed: seed + index, numRuns: 2 })).map((input) => ({
      schema,
      input,
    })),
  );
}
