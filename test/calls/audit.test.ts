import { readdirSync, readFileSync, rmSync, statSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { auditRecordSchema } from '../../src/calls/audit/record.js';
import { connectAgent, envFor } from '../support/agent.js';
import { auditRecords, cli, cliEnv, startCli } from '../support/cli.js';
import { agentFor, runsOn, scratchDir, useSite } from '../support/lifetime.js';
import { answerWith, onRuns, proxyTo } from '../support/proxy.js';

const site = useSite();
const filesUnder = (folder: string) =>
  readdirSync(folder, { recursive: true })
    .map((name) => join(folder, String(name)))
    .filter((path) => statSync(path).isFile());

it('keeps one record of each call, whatever its outcome, and filters them', async () => {
  const stateDir = scratchDir();
  const agent = await agentFor({ site, user: 'author', settings: { stateDir, exclude: 'lab/count' } });
  for (const name of ['lab/admin-only', 'lab/fatal', 'lab/count']) await agent.run(name);
  await agent.run('lab/echo-post', { text: 'hello' });

  const records = await auditRecords(stateDir);
  expect(records.map(({ ability, decision, outcome }) => `${ability} ${decision} ${outcome}`)).toEqual([
    'lab/admin-only allowed rest_ability_cannot_execute',
    'lab/fatal allowed internal_server_error',
    'lab/count refused ability_hidden',
    'lab/echo-post allowed ok',
  ]);
  expect(auditRecordSchema.parse(records[3])).toMatchObject({
    user: site.users.author.username,
    client: 'test-agent 1.0',
    input: { text: 'hello' },
    duration_ms: expect.any(Number),
  });
  expect(await auditRecords(stateDir, '--outcome', 'refused', '--since', '1h')).toEqual([records[2]]);
});

it('has the intent of a write on disk before the write is sent', async () => {
  const stateDir = scratchDir();
  let whileSending: object[];
  const { url } = await proxyTo(
    site.url,
    onRuns(async ({ pass }) => {
      whileSending = await auditRecords(stateDir);
      await pass();
    }),
  );
  await (await agentFor({ site, url, settings: { stateDir } })).run('lab/count');
  expect(whileSending).toMatchObject([{ ability: 'lab/count', outcome: 'unknown' }]);
});

it('sends no write that it cannot record, and still reads', async () => {
  const stateDir = scratchDir();
  const first = await connectAgent({ site, settings: { stateDir } });
  await first.run('lab/count');
  await first.close();
  const logFolder = join(
    filesUnder(stateDir).find((path) => readFileSync(path, 'utf8').includes('"decision"')),
    '..',
  );
  rmSync(logFolder, { recursive: true });
  writeFileSync(logFolder, 'in the way');

  const agent = await agentFor({ site, settings: { stateDir } });
  site.clearRequests();
  expect((await agent.run('lab/count')).error.code).toBe('audit_unavailable');
  await agent.run('lab/get-runs');
  expect(runsOn(site)).toEqual(['lab/get-runs']);
});

it('exports CSV in which no cell is a formula', async () => {
  const stateDir = scratchDir();
  const agent = await agentFor({ site, settings: { stateDir } });
  for (const name of ['=1+1', '@SUM(A1)', '+2', '-3']) await agent.call('run_read_ability', { name });
  const { stdout } = await cli(['audit', '--csv'], cliEnv(stateDir));
  expect(stdout).toContain('SUM(A1)');
  expect(stdout).not.toMatch(/(^|,)"?[=@+-]/m);
});

it('follows new calls', async () => {
  const stateDir = scratchDir();
  const agent = await agentFor({ site, settings: { stateDir } });
  await agent.run('lab/get-runs');
  const follower = startCli(['audit', '--follow'], cliEnv(stateDir));
  let printed = '';
  follower.stdout.on('data', (chunk) => {
    printed += chunk;
  });
  try {
    await expect.poll(() => printed, { timeout: 30_000 }).toContain('lab/get-runs');
    await agent.run('lab/count');
    await expect.poll(() => printed, { timeout: 30_000 }).toContain('lab/count');
  } finally {
    follower.kill();
  }
});

it('masks in the log every secret that it would mask in a result', async () => {
  const stateDir = scratchDir();
  const secrets = [`cs_${'5a'.repeat(20)}`, `AIza${'Xy7'.repeat(11)}zz`, 'hunter2-in-php', 'hunter2-in-env'];
  const text = `${secrets[0]} ${secrets[1]} define('DB_PASSWORD', '${secrets[2]}');\nSMTP_PASS=${secrets[3]}\nkept`;
  await (await agentFor({ site, settings: { stateDir } })).run('lab/echo-post', { text });
  const [{ input }] = await auditRecords(stateDir);
  expect(input.text).toBe(secrets.reduce((masked, secret) => masked.replace(secret, '[redacted]'), text));
});

it('lets no planted secret into a log, an error, an export or the state folder', async () => {
  const stateDir = scratchDir();
  const { username, password } = site.users.admin;
  const input = {
    account: 'https://me:PLANTED-url@pay.example',
    password: 'PLANTED-1',
    api_key: 'PLANTED-2',
    auth: { token: 'PLANTED-3' },
  };
  const proxy = await proxyTo(site.url);
  const env = { CUSTOM_HEADERS: 'X-Pass:PLANTED-header' };
  const settings = { stateDir, selectionLog: join(stateDir, 'selection.jsonl') };
  const agent = await agentFor({ site, url: proxy.url, env, settings });
  const supervised = await agentFor({
    site,
    url: proxy.url,
    env,
    settings: { ...settings, profile: 'supervised' },
  });

  const answers = [
    await agent.run('lab/save-secrets', input),
    await agent.run('lab/save-secrets', JSON.stringify(input).slice(0, -2)),
    await agent.run('lab/save-secrets', { ...input, password: ['PLANTED-4'], auth: 'PLANTED-5' }),
    await agent.run('lab/save-secret', input),
    await supervised.run('lab/save-secrets', input),
  ];
  const echoes = [
    (text) => answerWith(400, { code: 'bad', message: text, data: { status: 400, sent: text } }),
    (text) => answerWith(502, `<h1>${text}</h1>`),
    (text) => answerWith(200, `<html><title>${text}</title></html>`),
  ];
  for (const echo of echoes) {
    proxy.handle = onRuns((exchange) => {
      const { authorization, 'x-pass': pass } = exchange.request.headers;
      return echo(`${authorization} ${pass} ${password} ${exchange.body}`)(exchange);
    });
    answers.push(await agent.run('lab/save-secrets', input));
  }
  expect(answers.map(({ isError }) => isError)).toEqual([false, ...Array(7).fill(true)]);

  const commands = [
    ['audit'],
    ['audit', '--json'],
    ['audit', '--csv'],
    ['approve', '--json'],
    ['doctor'],
    ['snapshot'],
  ];
  const printed = await Promise.all(
    commands.map((args) => cli(args, cliEnv(stateDir, { ...envFor(site), ...env }))),
  );
  const everything = [
    ...answers.map(({ text }) => text),
    ...agent.warnings,
    ...printed.map(({ stdout, stderr }) => stdout + stderr),
    ...filesUnder(stateDir).map((path) => readFileSync(path, 'utf8')),
  ].join('\n');
  expect(everything).toContain('[redacted]');
  for (const secret of ['PLANTED', password, password.replaceAll(' ', ''), btoa(`${username}:${password}`)]) {
    expect(everything.split('\n').filter((line) => line.includes(secret))).toEqual([]);
  }
});
