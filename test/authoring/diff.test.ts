import { describe, expect, it } from 'vitest';
import { diffSnapshots, formatDiff } from '../../src/authoring/diff/diff.js';
import { corpusDefinitions, sharedDir } from '../support/shared.js';
import { ability, annotated, input, snapshotOf } from './support.js';

const [string, integer] = [{ type: 'string' }, { type: 'integer' }];
const output = (properties, rest = {}) => ({ output_schema: { type: 'object', properties, ...rest } });
const choice = (...members) => ({ a: { type: 'string', enum: members } });
const rows = (properties) => input({ rows: { type: 'array', items: { type: 'object', properties } } });
const variants = (...kinds) =>
  input({
    a: {
      oneOf: kinds.map((max) => ({ type: 'object', properties: { n: { type: 'integer', maximum: max } } })),
    },
  });

function changes(before, after) {
  const { differences } = diffSnapshots(snapshotOf(ability(before)), snapshotOf(ability(after)));
  return differences.map(({ impact, path, message }) => `${impact} ${path}: ${message}`);
}

describe('an author who compares two releases', () => {
  it.each([
    [input({ a: string }), input({ a: string, b: string }), 'compatible input.b: is new'],
    [
      input({ a: string }),
      input({ a: string, b: string }, { required: ['b'] }),
      'breaking input.b: is new and required',
    ],
    [input({ a: string }), input({ a: string }, { required: ['a'] }), 'breaking input.a: is now required'],
    [input({ a: string }, { required: ['a'] }), input({ a: string }), 'compatible input.a: is now optional'],
    [input({ a: string, b: string }), input({ a: string }), 'breaking input.b: was removed'],
    [input(choice('x', 'y')), input(choice('x')), 'breaking input.a: no longer allows "y"'],
    [input(choice('x')), input(choice('x', 'y')), 'compatible input.a: now allows "y"'],
    [
      input({ a: integer }),
      input({ a: { type: 'number' } }),
      'compatible input.a: the type went from integer to number',
    ],
    [
      rows({ n: string }),
      rows({ n: integer }),
      'breaking input.rows[].n: the type went from string to integer',
    ],
    [variants(5, 9), variants(5, 7), 'breaking input.a.n: maximum went from 9 to 7'],
    [
      input({ a: string }),
      input({ a: string }, { additionalProperties: false }),
      'breaking input: other properties are now refused',
    ],
    [output({ a: string, b: string }), output({ a: string }), 'breaking output.b: was removed'],
    [
      output({ a: string }),
      output({ a: string, b: string }, { required: ['b'] }),
      'compatible output.b: is new and required',
    ],
    [
      output({ a: string }),
      output({ a: { type: ['string', 'null'] } }),
      'breaking output.a: the type went from string to string or null',
    ],
    [annotated(false), annotated(false, true), 'raises-effect effect: went from write to destructive'],
    [
      annotated(false),
      annotated(false, null),
      'raises-effect effect: no longer says that it destroys nothing',
    ],
    [{}, annotated(true, false, { show_in_rest: false }), 'breaking meta.show_in_rest: is now false'],
    [{}, { description: 'Lists orders.' }, 'compatible description: changed'],
  ])('is told of change %#', (before, after, expected) => {
    expect(changes(before, after)).toEqual([expected]);
  });

  it('is told that a read which now writes also needs another HTTP method', () => {
    expect(changes({}, annotated(false))).toEqual([
      'raises-effect effect: went from read to write',
      'breaking method: went from GET to POST, which REST callers must follow',
    ]);
  });

  it('sees a renaming for what it is', () => {
    expect(
      formatDiff(diffSnapshots(snapshotOf(ability()), snapshotOf(ability({ name: 'shop/find-orders' })))),
    ).toBe(
      [
        'Breaks callers (1 change)',
        '  shop/list-orders was removed; shop/find-orders seems to be its new name',
        '',
        'Compatible (1 change)',
        '  shop/find-orders is new (read)',
      ].join('\n'),
    );
  });

  it('sees no change where two versions of WordPress list one schema differently', () => {
    expect(
      changes(
        input({ a: { ...string, required: true } }, { default: [] }),
        input({ a: string }, { required: ['a'] }),
      ),
    ).toEqual([]);
  });

  it.skipIf(!sharedDir)(
    'hears only of core, whose results became optional, when real plugins move from 6.9 to 7.1',
    () => {
      const { differences } = diffSnapshots(
        snapshotOf(...corpusDefinitions('wp-6.9')),
        snapshotOf(...corpusDefinitions('wp-7.1')),
      );
      const hurt = differences.filter(({ impact }) => impact !== 'compatible').map(({ ability }) => ability);
      expect([...new Set(hurt)]).toEqual(['core/get-user-info', 'core/get-environment-info']);
    },
  );
});
