import { dirname, join } from 'node:path';
import { describe, expect, it } from 'vitest';
import { credentialsFromEnvironment } from '../../src/config/credentials.js';
import { misspeltVariables, resolveSettings } from '../../src/config/resolve.js';
import { scratchFile } from '../support/lifetime.js';

const fromFile = (content: unknown) => resolveSettings({ configFile: scratchFile(content) });

it('takes flags over variables over the file', () => {
  const configFile = scratchFile({ allow: 'read', confirm: 'none', surface: 'code' });
  const env = { WP_ABILITIES_CONFIRM: 'writes', WP_ABILITIES_SURFACE: 'direct' };
  expect(resolveSettings({ configFile, env, flags: { surface: 'facades' } })).toMatchObject({
    allow: 'read',
    confirm: 'writes',
    surface: 'facades',
    dialect: 'mcp',
  });
});

it('reads paths in a file from that file', () => {
  const configFile = scratchFile({ catalog: 'saved/site.json' });
  expect(resolveSettings({ configFile }).catalog).toEqual([join(dirname(configFile), 'saved', 'site.json')]);
});

describe('a file as people save it', () => {
  it.each([
    ['a byte-order mark and CRLF', '\ufeff{\r\n"allow":"read",\r\n"maxWrites":5,"groups":["a","b"]\r\n}\r\n'],
    [
      'comments and trailing commas',
      '// mine\n{"allow":"read", /* few */ "maxWrites":5,"groups":["a","b",],}',
    ],
    ['other letter case and spaces', '{"Allow":" READ ","max-writes":"5","GROUPS":" a , b ,"}'],
  ])('reads the same with %s', (_, text) => {
    expect(fromFile(text)).toEqual(fromFile({ allow: 'read', maxWrites: 5, groups: ['a', 'b'] }));
  });

  it.each([
    ['a mistyped key', { exlude: 'a' }, /exlude.*exclude/],
    ['a mistyped value', { allow: 'raed' }, /allow.*read/],
    ['a number out of range', { concurrency: 0 }, /concurrency/],
    ['a newer format', { version: 2 }, /newer/],
    ['curly quotes', '{“allow”: “read”}', /straight double quotes at line 1/],
    ['a missing comma', '{\n"allow": "read"\n"confirm": "none"}', /line 3/],
    ['nothing in it', ' \n', /is empty/],
    ['UTF-16', Buffer.from('\ufeff{}', 'utf16le'), /UTF-8/],
    ['too much in it', `{"site":"${'x'.repeat(9 << 20)}"}`, /limit of 8 MB/],
    ['endless nesting', `{"abilities":${'['.repeat(200_000)}`, /nested too deeply/],
  ])('names the cause of %s', (_, content, message) => {
    expect(() => fromFile(content)).toThrow(message);
  });

  it('does not quote a broken file, which may hold a password', () => {
    expect(() => fromFile('{"sites":{"a":{"password": hunter2}}}')).toThrow(/^(?!.*hunter2).*not valid JSON/);
  });
});

describe('variables', () => {
  it('notices a near miss', () => {
    expect(misspeltVariables({ WP_ABILITIES_READONLY: '1', WP_ABILITIES_ALLOW: 'read' })).toEqual([
      'WP_ABILITIES_READONLY is not a setting. Did you mean WP_ABILITIES_READ_ONLY?',
    ]);
  });

  it.each(['X-A: 1, 2,X-B:http://b', '{"X-A": "1, 2", "x-b": "http://b"}'])(
    'reads CUSTOM_HEADERS=%s',
    (text) => {
      expect(credentialsFromEnvironment({ CUSTOM_HEADERS: text }).headers).toEqual({
        'x-a': '1, 2',
        'x-b': 'http://b',
      });
    },
  );

  it('refuses half a credential, and a line break in a header', () => {
    expect(() => credentialsFromEnvironment({ WP_API_USERNAME: 'me' })).toThrow(/WP_API_PASSWORD is not set/);
    expect(() => credentialsFromEnvironment({ CUSTOM_HEADERS: '{"a":"1\\r\\nb: 2"}' })).toThrow(/header 1/);
  });
});

it('reads the default file unless one is named, and lets a flag add to its switches', () => {
  const file = scratchFile('{"exclude": ["a/b"], "allow": "write"}', 'default-config.jsonc');
  const flags = { stateDir: dirname(file), exclude: 'c/d' };
  expect(resolveSettings({ flags })).toMatchObject({ exclude: ['a/b', 'c/d'], allow: 'write' });
  expect(resolveSettings({ flags, configFile: scratchFile('{"exclude": ["e/f"]}') })).toMatchObject({
    exclude: ['c/d'],
    allow: 'destructive',
  });
});
