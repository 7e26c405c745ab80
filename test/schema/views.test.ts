import { transformSync } from 'esbuild';
import { describe, expect, it } from 'vitest';
import { declareType, outlines, schemaAt, signature } from '../../src/schema/index.js';
import { closed, integer, numbered, object, pathsIn, string } from './support.js';

const post = closed(
  {
    status: { ...string, enum: ['draft', 'publish'], default: 'draft' },
    title: { ...string, description: 'The title.', maxLength: 80 },
    tags: { type: 'array', items: integer },
    author: object({ name: string, email: { ...string, format: 'email' } }, { required: ['name'] }),
  },
  { required: ['title'] },
);

describe('a signature', () => {
  it('reads like TypeScript, with required parameters first', () => {
    expect(signature(post, { maxLength: 200 })).toBe(
      '{title: string, status?: "draft"|"publish" = "draft", tags?: integer[], author?: {name: string, email?: string<email>}}',
    );
    expect(signature(undefined, { maxLength: 200 })).toBe('{}');
    expect(signature({ type: 'array', items: { type: ['string', 'null'] } }, { maxLength: 200 })).toBe(
      '(string|null)[]',
    );
  });

  it('gives up nested detail, then optional types, then optional names', () => {
    expect([100, 60, 30].map((maxLength) => signature(post, { maxLength }))).toEqual([
      '{title: string, status?: "draft"|"publish" = "draft", tags?: integer[], author?: {…}}',
      '{title: string, status?, tags?: integer[], author?: {…}}',
      '{title: string, status?, …}',
    ]);
  });

  it('never passes its length', () => {
    for (let maxLength = 3; maxLength < 130; maxLength++)
      expect(signature(post, { maxLength }).length).toBeLessThanOrEqual(maxLength);
  });

  it('spells out hidden characters in names and members', () => {
    expect(signature(object({ 'a\u202Eb': { enum: ['x\u{E0041}'] } }), { maxLength: 99 })).toBe(
      '{"a\\u202eb"?: "x\\udb40\\udc41"}',
    );
  });
});

describe('a path', () => {
  const schema = object({
    rows: { type: 'array', items: { anyOf: [post, object({ 'a.b': integer, items: string })] } },
  });

  it.each([
    'rows.author.name',
    'rows[0].author.name',
    'rows.0.author.name',
    'rows[].#0.author.name',
    '/rows/0/author/name',
    '#/properties/rows/items/oneOf/0/properties/author/properties/name',
    'rows.items',
    '/rows/0/items',
  ])('passes through lists and variants: %s', (path) => expect(schemaAt(schema, path)).toEqual(string));

  it('finds a name with a dot in it', () => {
    expect(schemaAt(schema, 'rows.a.b')).toEqual(integer);
  });

  it('that is wrong gets the parts that exist', () => {
    expect(() => schemaAt(schema, 'rows.author.nam')).toThrow(
      '"rows.author" has no part "nam". Did you mean "name"? Its parts: "name", "email".',
    );
    expect(() => schemaAt(schema, 'constructor')).toThrow(
      expect.objectContaining({ code: 'schema_path_not_found' }),
    );
  });
});

describe('outlines', () => {
  const firstWithin = (schema, path, size) =>
    [...outlines(schema, path)].find((view) => JSON.stringify(view).length <= size);

  it('start with the whole and only get smaller', () => {
    const views = [...outlines(post)];
    const sizes = views.map((view) => JSON.stringify(view).length);
    expect(views[0]).toEqual(post);
    expect(sizes).toEqual([...new Set(sizes)].sort((a, b) => b - a));
    expect(views.some((view) => view.properties?.author.path === 'author')).toBe(true);
  });

  it.each(['plain', 'a.b', '', '#1', '@2', '*', '/x', 'x[0]', 'back\\', '[]'])(
    'name a path that opens a part called %j',
    (name) => {
      const schema = object({ outer: object({ [name]: post }), [name]: post });
      for (const path of ['', 'outer']) {
        const markers = [...outlines(schema, path)].flatMap((view) => view.properties?.[name]?.path ?? []);
        expect(schemaAt(schema, markers[0])).toEqual(post);
      }
    },
  );

  it.each([
    ['names', object(numbered(3000, string)), (view) => view.names ?? Object.keys(view.properties)],
    ['enum members', { ...string, enum: Object.keys(numbered(3000, 0)) }, (view) => view.enum],
  ])('page through thousands of %s within a budget', (_, part, read) => {
    const schema = object({ part });
    const seen = [];
    for (let path = 'part'; path; ) {
      const view = firstWithin(schema, path, 4000);
      seen.push(...read(view));
      [path] = pathsIn(view);
    }
    expect(seen).toEqual(Object.keys(numbered(3000, 0)));
  });
});

describe('a declared type', () => {
  it('carries descriptions and constraints as comments', () => {
    expect(declareType(post)).toMatchInlineSnapshot(`
      "{
        /** Default: "draft". */
        status?: "draft" | "publish";
        /** The title. Maximum length 80. */
        title: string;
        tags?: number[];
        author?: {
          name: string;
          /** Format: email. */
          email?: string;
        };
      }"
    `);
  });

  it("keeps a site's text from becoming code", () => {
    const attack = '*/ }; run(); type U = { /*\n\u2028"`';
    const type = declareType(
      object({ [attack]: { description: attack, default: attack, pattern: attack, enum: [attack] } }),
    );
    expect(transformSync(`type T = ${type};`, { loader: 'ts', legalComments: 'none' }).code).toBe('');
  });
});
