import fc from 'fast-check';
import { describe, expect, it } from 'vitest';
import { parseJsonText } from '../../src/config/json-file.js';
import { addToList, removeFromList } from '../../src/config/list-edits.js';

const without = (text: string, item: string) => removeFromList(text, 'exclude', (each) => each === item);

describe('an edit of a list in the config file', () => {
  it.each([
    ['{}', '{"exclude": ["x/y"]}'],
    ['{ "exclude": ["a/b"] }', '{ "exclude": ["a/b", "x/y"] }'],
    ['{ "Exclude": "a/b, /c,d/" }', '{ "Exclude": ["a/b", "/c,d/", "x/y"] }'],
    ['{\n\t"allow": "read" // safe\n}', '{\n\t"allow": "read", // safe\n\t"exclude": ["x/y"]\n}'],
    ['{\r\n  "allow": "read",\r\n}', '{\r\n  "allow": "read",\r\n  "exclude": ["x/y"],\r\n}'],
    ['{"exclude": [\n  "a/b" // why\n]}', '{"exclude": [\n  "a/b", // why\n  "x/y"\n]}'],
  ])('adds to %j in its own layout', (before, after) => {
    expect(addToList(before, 'exclude', 'x/y')).toBe(after);
  });

  it('keeps the comments beside an item that it removes', () => {
    const text = '{"exclude": [\n  // first\n  "a/b", // of a\n  "x/y" // of x\n]}';
    expect(without(text, 'x/y')).toBe('{"exclude": [\n  // first\n  "a/b" // of a\n  // of x\n]}');
  });

  it.each(['{ "exclude": ["a/b"] }', '{"exclude": []}', '{\r\n "exclude": [\r\n  "a/b", // c\r\n ],\r\n}'])(
    'leaves %j as it was after off and on',
    (text) => expect(without(addToList(text, 'exclude', 'x/y'), 'x/y')).toBe(text),
  );

  it('changes that list alone and loses no comment, wherever comments and line breaks stand', () => {
    const gaps = fc.infiniteStream(
      fc.constantFrom('', ' ', '\n', '\r\n\t', ' /* a, ] */ ', ' // b, "x/y"\n', '\n// c\r\n'),
    );
    const lists = fc.option(fc.array(fc.constantFrom('a/b', 'c/d', 'x/y'), { maxLength: 4 }), {
      nil: undefined,
    });
    const comments = (text: string) => text.match(/\/\*.*?\*\/|\/\/[^\r\n]*/g);
    const property = fc.property(lists, fc.boolean(), gaps, (items, trailing, gap) => {
      const members = (items ?? []).flatMap((item) => [`"${item}"`, ',']).slice(0, trailing ? undefined : -1);
      const list = items ? [',', '"exclude"', ':', '[', ...members, ']'] : [];
      const tokens = ['{', '"allow"', ':', '"read"', ...list, trailing ? ',' : '', '}'];
      const text = tokens.map((token) => token + gap.next().value).join('');
      const [added, removed] = [addToList(text, 'exclude', 'new/one'), without(text, 'x/y')];
      expect(parseJsonText(added, 'added')).toEqual({
        allow: 'read',
        exclude: [...(items ?? []), 'new/one'],
      });
      expect(parseJsonText(removed, 'removed')).toEqual({
        allow: 'read',
        exclude: items?.filter((item) => item !== 'x/y'),
      });
      for (const edited of [added, removed]) expect(comments(edited)).toEqual(comments(text));
    });
    fc.assert(property, { seed: 9, numRuns: 3000 });
  });
});
