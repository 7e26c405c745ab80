import { nested, numbered } from '../schema/support.js';
import { annotated, described, input } from './support.js';

const param = (schema) => input({ value: { description: 'What to send.', ...schema } });

export const LARGE_LIST = param({
  type: 'array',
  items: { type: 'object', properties: numbered(150, described('string')) },
});

/** [rule, what the author did, the changes to a clean ability]. */
export const FAULTS = [
  ['empty-array-as-object', 'empty properties', input([])],
  [
    'empty-array-as-object',
    'an empty schema in the output',
    { output_schema: { type: 'object', properties: { data: [] } } },
  ],
  ['invalid-keyword', 'a sparse enum', param({ type: 'string', enum: { 0: 'a', 2: 'b' } })],
  ['invalid-keyword', 'a bound as text', param({ type: 'integer', minimum: '1' })],
  ['unknown-type', 'a PHP type', param({ type: 'bool' })],
  ['unknown-type', 'a format as a type', param({ type: 'date-time' })],
  ['boolean-required', 'a required flag', param({ type: 'string', required: true })],
  ['dangling-ref', 'a reference to nothing', param({ type: 'object', $ref: '#/definitions/gone' })],
  ['invalid-default', 'a default outside the enum', param({ type: 'string', enum: ['a'], default: 'any' })],
  ['array-without-items', 'a bare array', param({ type: 'array' })],
  [
    'root-union',
    'one of two parameters',
    input({ id: described('integer') }, { anyOf: [{ required: ['id'] }] }),
  ],
  [
    'root-not-object',
    'a list as the input',
    { input_schema: described('array', { items: { type: 'integer' } }) },
  ],
  ['property-name', 'a name from a form', input({ "it's ids[]": described('string') })],
  [
    'undeclared-required',
    'a required name with no schema',
    input({ a: described('string') }, { required: ['id'] }),
  ],
  ['empty-enum-member', 'an empty choice', param({ type: 'string', enum: ['', 'start'] })],
  ['no-root-default', 'optional parameters alone', input({ q: described('string') }, { default: undefined })],
  ['missing-type', 'a parameter of no type', param({})],
  ['object-cast-properties', 'properties cast to an object', param({ type: 'object', properties: {} })],
  ['unenforced-keyword', 'const', param({ type: 'boolean', const: true })],
  ['unenforced-format', 'a date', param({ type: 'string', format: 'date' })],
  ['unenforced-format', 'url for uri', param({ type: 'string', format: 'url' })],
  ['misplaced-keyword', 'min for minimum', param({ type: 'integer', min: 1 })],
  ['misplaced-keyword', 'max for maxLength', param({ type: 'string', max: 9 })],
  ['misplaced-keyword', 'a misspelt keyword', param({ type: 'string', max_length: 5 })],
  [
    'misplaced-keyword',
    'a parameter beside properties',
    input({ a: described('string') }, { force: described('boolean') }),
  ],
  ['misplaced-keyword', 'a length for a number', param({ type: 'integer', maxLength: 5 })],
  ['invalid-example', 'a stale example', annotated(true, false, { ai: { examples: [{ status: 'live' }] } })],
  ['missing-annotations', 'no annotations', annotated(null, null)],
  ['contradictory-annotations', 'read-only and destructive', annotated(true, true)],
  ['contradictory-annotations', 'a read-only delete', { name: 'shop/delete-order' }],
  ['contradictory-annotations', 'a list that writes', annotated(false)],
  ['unread-annotation', 'a flag as text', annotated(true, 'false')],
  ['unread-annotation', "MCP's spelling", { meta: { annotations: { readOnlyHint: true } } }],
  [
    'hidden-characters',
    'invisible text',
    { description: 'Lists "paid"\n$orders\u200B, newest first, with totals.' },
  ],
  [
    'undescribed-parameter',
    'a bare parameter',
    input({ window: { type: 'integer' }, page: { type: 'integer' } }),
  ],
  [
    'prose-enum',
    'choices in words',
    param({ type: 'string', description: 'Sort order: "asc" (default) or "desc".' }),
  ],
  ['empty-array-as-object', 'an empty schema for a parameter', input({ id: [] })],
  ['invalid-keyword', 'a type in place of a schema', input({ id: 'array' })],
  ['unknown-type', 'a mixed type', param({ type: 'mixed' })],
  ['large-schema', 'one large list', LARGE_LIST],
  ['undescribed-parameter', 'many bare parameters', input(numbered(12, { type: 'string' }))],
  [
    'property-name',
    'a required name with a space',
    input({ 'first name': described('string') }, { required: ['first name'] }),
  ],
  ['root-not-object', 'a bare text as the input', { input_schema: { type: 'string' } }],
  [
    'root-union',
    'variants with their own parameters',
    {
      input_schema: {
        type: 'object',
        oneOf: ['sku', 'code'].map((name) => ({
          properties: { [name]: described('string') },
          required: [name],
        })),
      },
    },
  ],
  ['missing-type', 'choices of no type', param({ enum: [1, 2] })],
  ['missing-type', 'a number of no type', param({ default: 5 })],
  ['empty-enum-member', 'an empty default', param({ type: 'string', enum: ['', 'start'], default: '' })],
  ['dangling-ref', 'only a reference', param({ $ref: '#/definitions/gone' })],
  [
    'unenforced-keyword',
    'a tuple',
    param({ type: 'array', items: [{ type: 'integer' }, { type: 'string' }] }),
  ],
  ['unenforced-keyword', 'allOf', param({ allOf: [{ type: 'string' }, { maxLength: 4 }] })],
  [
    'long-description',
    'a manual after a short opening',
    { description: `Lists all of the orders. ${'Each has totals and a customer. '.repeat(70)}` },
  ],
  [
    'schema-over-limits',
    'a very deep schema',
    { input_schema: nested(40, (items) => ({ type: 'array', items }), {}) },
  ],
  ['thin-description', 'the name again', { description: 'List the orders.' }],
  ['thin-description', 'no description', { description: '' }],
  ['long-description', 'a manual', { description: 'Lists orders, newest first, with totals. '.repeat(60) }],
  [
    'unknown-ability-mentioned',
    'an old name',
    { description: 'Lists paid orders. For one, use shop/get-order.' },
  ],
  ['large-schema', 'a hundred and fifty parameters', input(numbered(150, described('string')))],
  [
    'long-name',
    'a sentence as a name',
    { name: 'shop-subscriptions/list-overdue-renewal-invoices-by-customer' },
  ],
  ['vague-name', 'an empty name', { name: 'shop/do-stuff' }],
  ['not-registered', 'a name without a namespace', { name: 'orders' }],
  [
    'split',
    'reading and deleting by one ability',
    {
      name: 'shop/manage-orders',
      ...input({ action: { type: 'string', enum: ['list', 'delete'] } }),
      ...annotated(false, true),
    },
  ],
];
