import { expect, it } from 'vitest';
import { readDraft, writeDraft } from '../../src/console/ui/views/abilities/draft.js';
import { fieldsOf, typedInto } from '../../src/console/ui/views/abilities/fields.js';

it('sends a number as text where reading it would respell it, and the field takes text', () => {
  const sent = (type, typed) => writeDraft(typedInto({ type }, undefined, typed));
  expect(['1.10', '1e3', '-0', '1.5', '12'].map((typed) => sent(['string', 'number'], typed))).toEqual([
    '"1.10"',
    '"1e3"',
    '"-0"',
    '1.5',
    '12',
  ]);
  expect(sent('number', '1.10')).toBe('1.10');
});

it("shows the fields of the union's variant that was chosen", () => {
  const variant = (kind, value, other) => ({
    type: 'object',
    properties: { kind: { enum: [kind] }, value: { type: value }, [other]: { type: 'string' } },
    required: ['kind', other],
  });
  const schema = { anyOf: [variant('link', 'string', 'url'), variant('post', 'integer', 'status')] };
  expect(fieldsOf(schema, readDraft('{"kind":"post"}'))).toMatchObject([
    { name: 'kind', schema: { enum: ['link', 'post'] } },
    { name: 'status', required: true },
    { name: 'value', schema: { type: 'integer' } },
  ]);
});
