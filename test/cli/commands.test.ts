import { readdirSync, readFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { envFor } from '../support/agent.js';
import { cli, cliEnv } from '../support/cli.js';
import { catalogFile, definition } from '../support/definitions.js';
import { scratchDir, scratchFile, useSite } from '../support/lifetime.js';

const site = useSite();
const onSite = (args: string[], stdin?: string) => cli(args, cliEnv(scratchDir(), envFor(site)), stdin);
const offline = (args: string[]) => cli(args, cliEnv(scratchDir()));

it('list and explain say what is hidden, and why', async () => {
  const [list, explain] = await Promise.all([
    onSite(['list', '--namespace', 'services', '--read-only']),
    onSite(['explain', 'services/delete-service', '--read-only']),
  ]);
  expect(list.stdout.match(/services\/[\w-]+/g).sort()).toEqual([
    'services/get-service',
    'services/list-services',
  ]);
  expect(list.stdout + list.stderr).toMatch(/hidden: \d+ outside the filters, 3 above the allowed effect/);
  expect(explain.stdout).toContain('its effect is destructive, and --allow is read');
});

it('explain lists the causes when an ability does not appear', async () => {
  const { stderr, code } = await onSite(['explain', 'lab/hidden']);
  expect(code).toBe(1);
  for (const cause of ['category', 'wp_abilities_api_init', 'show_in_rest']) expect(stderr).toContain(cause);
});

it('run takes its input as an argument, a file or stdin', async () => {
  const name = 'services/get-service';
  const runs = await Promise.all([
    onSite(['run', name, '{"id":2}', '--json']),
    onSite(['run', name, `@${scratchFile('\ufeff{"id": 2,}\r\n')}`, '--json']),
    onSite(['run', name, '-', '--json'], '{"id":2}'),
  ]);
  expect(runs.map(({ json }) => json().result.name)).toEqual(Array(3).fill('Passport photos'));
  const failed = await onSite(['run', name, '{"id":99}', '--json']);
  expect([failed.code, failed.json().error.code]).toEqual([1, 'service_not_found']);
});

it('a snapshot searches offline as the site does', async () => {
  const file = scratchFile((await onSite(['snapshot'])).stdout);
  const search = ['search', 'move', 'an', 'appointment', '--json', '--namespace', 'bookings'];
  const [live, saved] = await Promise.all([onSite(search), offline([...search, '--catalog', file])]);
  expect(saved.json().results[0].name).toBe('bookings/reschedule-booking');
  expect(saved.json().results[0]).toEqual(live.json().results[0]);
});

it('exports a skill for each group', async () => {
  const folder = scratchDir();
  await onSite(['export', '--skills', folder, '--groups', 'services,forms']);
  const skills = readdirSync(folder);
  expect(skills).toHaveLength(2);
  const text = readFileSync(join(folder, skills[1], 'SKILL.md'), 'utf8');
  expect(text).toMatch(new RegExp(`^---\nname: ${skills[1]}\ndescription: .+\n`));
  expect(text).toMatch(/wp-abilities .* run NAME/);
  expect(text).not.toContain(site.users.admin.password);
});

it('setup prints a config with the flags given, and no password', async () => {
  const { stdout } = await onSite(['setup', 'Claude', 'Desktop', '--profile', 'no-delete']);
  expect(JSON.parse(stdout).mcpServers.wordpress.args.join(' ')).toMatch(/--profile.no-delete/);
  expect(stdout).not.toContain(site.users.admin.password);
});

it("keeps a plugin's escape codes off the terminal", async () => {
  const catalog = catalogFile([
    definition('t/a', 'read', { description: 'Red \u001b[31m\u009b2J text', category: '\u001b]0;x\u0007' }),
  ]);
  const { stdout } = await offline(['explain', 't/a', '--catalog', catalog]);
  expect(stdout).toContain('Red');
  expect(stdout.replaceAll('\n', '')).not.toMatch(/\p{Cc}/u);
});

it.each([
  [['lsit'], /Did you mean list/],
  [['list'], /No site/],
  [['list', '--allow', 'everything'], /--allow/],
  [['list', '--profile', 'read-onyl', '--site', 'example.test'], /read-only/],
  [['list', '--catalog', 'no-such.json'], /no such file/],
  [['list', '--site', 'https://me:hunter2@example.test'], /^(?!.*hunter2).*password/],
])('%j is wrong usage', async (args, message) => {
  expect(await offline(args)).toMatchObject({ code: 2, stdout: '', stderr: expect.stringMatching(message) });
});
