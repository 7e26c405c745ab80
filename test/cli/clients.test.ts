import { chmodSync, lstatSync, readFileSync, statSync, symlinkSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { expect, it } from 'vitest';
import { readEntries, writeEntry } from '../../src/cli/clients/config-file.js';
import { knownClients } from '../../src/cli/clients/known.js';
import { hasPassword } from '../../src/cli/command-line.js';
import { splitSite } from '../../src/cli/site-argument.js';
import { scratchDir, scratchFile } from '../support/lifetime.js';

const ENTRY = { command: 'C:\\Program Files\\node.exe', args: ['a "b"', 'é'], env: { A: '1' } };
const clientWith = (text: string, name: string) => ({
  id: '',
  title: '',
  section: 'servers',
  path: scratchFile(text, name),
});
const textOf = ({ path }) => readFileSync(path, 'utf8');

it.each([
  ['c.json', ''],
  ['c.json', '{"theme":"dark"}'],
  ['c.json', '\ufeff{\r\n\t// mine\r\n\t"servers": {\r\n\t\t"other": {"command": "x"}, // mine\r\n\t},\r\n}'],
  ['c.json', '{\n  "id": 12345678901234567890, // mine\n  "servers": {}\n}\n'],
  ['c.toml', ''],
  ['c.toml', '# mine\r\nmodel = "o3" # mine\r\nat = 2026-01-02\r\n\r\n[servers.other]\r\ncommand = \'x\''],
  ['c.toml', 'servers = { other = { command = "x" } } # mine\n'],
  ['c.toml', '[servers]\nother = { command = "x" } # mine\n[projects."/a b"]\ntrust = "yes"\n'],
  [
    'c.toml',
    '[servers.wordpress]\ncommand = "old" # mine\nargs = [\n  "a",\n]\n\n[servers.wordpress.env]\nB = "2"\n\n# mine\n[servers.other]\ncommand = "x"\n',
  ],
])('adds an entry to %s and updates it, keeping the rest of %j', (name, text) => {
  const client = clientWith(text, name);
  const before = readEntries(client);
  const backup = writeEntry(client, 'wordpress', ENTRY);
  expect(readFileSync(backup, 'utf8')).toBe(text);
  expect(writeEntry(client, 'wordpress', ENTRY)).toBeUndefined();
  const next = { command: 'node', args: ['1', '2', '3'], env: {} };
  writeEntry(client, 'wordpress', next);
  expect(readEntries(client)).toEqual({ ...before, wordpress: next });
  expect(textOf(client).match(/mine|12345678901234567890/g)).toEqual(
    text.match(/mine|12345678901234567890/g),
  );
  if (text.includes('\r\n')) expect(textOf(client)).not.toMatch(/[^\r]\n/);
});

it.each(['c.json', 'c.toml'])('stores any text as text in %s', (name) => {
  const client = clientWith('', name);
  const property = fc.property(fc.array(fc.string({ unit: 'binary-ascii' }), { minLength: 1 }), (args) => {
    writeEntry(client, 'wordpress', { command: 'node', args });
    expect(readEntries(client).wordpress).toEqual({ command: 'node', args });
  });
  fc.assert(property, { seed: 18, numRuns: 40 });
});

it.each([
  ['c.json', '{"key": "hunter2" "servers": {}}', /line 1/],
  ['c.json', '{"servers": []}', /by name/],
  ['c.json', '{"servers": {}, "servers": {"a": {}}}', /twice/],
  ['c.toml', 'a = 1\nkey = "hunter2', /line 2/],
])('leaves a broken %s as it is: %s', (name, text, cause) => {
  const client = clientWith(text, name);
  expect(() => writeEntry(client, 'wordpress', ENTRY)).toThrow(cause);
  expect(() => writeEntry(client, 'wordpress', ENTRY)).not.toThrow(/hunter2/);
  expect(textOf(client)).toBe(text);
});

it.skipIf(process.platform === 'win32')('keeps a link to the config, and its mode', () => {
  const real = clientWith('{}', 'c.json');
  chmodSync(real.path, 0o640);
  const linked = { ...real, path: join(scratchDir(), 'link.json') };
  symlinkSync(real.path, linked.path);
  writeEntry(linked, 'wordpress', ENTRY);
  expect([lstatSync(linked.path).isSymbolicLink(), statSync(real.path).mode & 0o777]).toEqual([true, 0o640]);
  expect(readEntries(real)).toEqual({ wordpress: ENTRY });
});

it.each([
  ['darwin', {}, '/h/Library/Application Support/Claude/claude_desktop_config.json'],
  ['win32', { APPDATA: '/r' }, '/r/Code/User/mcp.json'],
  ['linux', { XDG_CONFIG_HOME: '/x' }, '/x/Code/User/mcp.json'],
  ['linux', { CODEX_HOME: '/c' }, '/c/config.toml'],
  ['linux', { CLAUDE_CONFIG_DIR: '/c' }, '/c/.claude.json'],
])('knows where configs are on %s with %j', (platform: NodeJS.Platform, env, path) => {
  expect(knownClients(env, platform, '/h').map((client) => client.path)).toContain(join(path));
});

it('tells an address with a password from a path', () => {
  expect(['me:pw@proxy:3128', 'redis://:pw@host', 'http://me:p@ss@proxy'].every(hasPassword)).toBe(true);
  expect(['http://proxy:3128', '/home/me@work', 'C:\\me@work', 'https://a.test/@me'].some(hasPassword)).toBe(
    false,
  );
});

it.each([
  ['doctor [site]', 'example.com', 'example.com', ''],
  ['run <name> [json]', 'https://a.test wp/x {}', 'https://a.test', 'wp/x {}'],
  ['run <name> [json]', 'wp/x https://a.test', 'https://a.test', 'wp/x'],
  ['explain <name>', 'a.test wp/x', 'a.test', 'wp/x'],
  ['setup [client...]', 'Claude Desktop a.test', 'a.test', 'Claude Desktop'],
  ['search <query...>', 'replace https://old.test', undefined, 'replace https://old.test'],
  ['snapshot [file]', 'site.json', undefined, 'site.json'],
])('finds the site for %s in %j', (usage, line, site, rest) => {
  expect(splitSite({ usage } as never, line.split(' '))).toEqual({ site, args: rest ? rest.split(' ') : [] });
});
