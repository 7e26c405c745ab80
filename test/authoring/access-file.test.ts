import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { AccessFile } from '../../src/authoring/check/access-file.js';
import { scratchFolder } from './support.js';

const SEEN = [{ ability: 'shop/get', allowed: ['administrator', 'shop_manager'], refused: ['visitor'] }];

function fileWith(text: string): string {
  const path = join(scratchFolder(), 'access.json');
  writeFileSync(path, text);
  return path;
}
const listing = (abilities) => fileWith(JSON.stringify({ version: 1, abilities }));
const messagesFor = async (path: string) =>
  (await AccessFile.open(path, false).compare(SEEN, ['shop/get'])).map(({ message }) => message);

it('reads roles as people type them', async () => {
  const typed = '\uFEFF{ // Who gets in\r\n"version": 1, "abilities": {"shop/get": "Shop Manager, admin",}}';
  expect(await messagesFor(fileWith(typed))).toEqual([]);
});

it.each([
  [{ 'shop/get': ['administrator'] }, /^Got in, though not listed .*: shop_manager\.$/],
  [{ 'shop/get': ['administrator', 'shop_manager', 'anonymous'] }, /^Refused, though listed .*: visitor\.$/],
  [{ 'shop/get': ['administrator', 'shop_manager', 'editor'] }, /^Could not be tried.*: editor\.$/],
  [{}, /^It is not in .*administrator, shop_manager\.$/],
  [{ 'shop/get': ['administrator', 'shop_manager'], 'shop/old': [] }, /has no such ability/],
])('reports how %j differs', async (abilities, message) => {
  expect(await messagesFor(listing(abilities))).toEqual([expect.stringMatching(message)]);
});

it('names a misspelt role, and an ability that is listed twice', () => {
  expect(() => AccessFile.open(listing({ 'shop/get': ['editer'] }), false).assertRoles(['editor'])).toThrow(
    expect.objectContaining({ hint: 'Did you mean editor?' }),
  );
  const twice = fileWith('{"version": 1, "abilities": {"shop/get": [], "shop/get": ["visitor"]}}');
  expect(() => AccessFile.open(twice, false)).toThrow('"shop/get" twice');
});

it('keeps what filters left out when it is updated, and drops what is gone', async () => {
  const path = listing({ 'shop/other': ['editor'], 'shop/old': ['editor'] });
  await AccessFile.open(path, true).compare(SEEN, ['shop/get', 'shop/other']);
  expect(JSON.parse(readFileSync(path, 'utf8')).abilities).toEqual({
    'shop/get': ['administrator', 'shop_manager'],
    'shop/other': ['editor'],
  });
});

it.each(['{"name": "shop"}', '{"version": 2, "abilities": {}}'])('never overwrites %s', (text) => {
  expect(() => AccessFile.open(fileWith(text), true)).toThrow('not an access file of version 1');
});
