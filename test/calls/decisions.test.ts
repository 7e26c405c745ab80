import { mkdirSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { expect, it } from 'vitest';
import { setToggles } from '../companion/support.js';
import { serveConsole } from '../console/support.js';
import { envFor } from '../support/agent.js';
import { auditRecords, cli, cliEnv } from '../support/cli.js';
import { agentFor, scratchDir, useSite } from '../support/lifetime.js';

const site = useSite({ companion: true });

it("records a call that waits, the person's verdict, switches and lock decisions", async () => {
  const { api, stateDir } = await serveConsole({ env: envFor(site), config: '{}' });
  const agent = await agentFor({ site, settings: { stateDir, requireHuman: true } });
  const { error } = await agent.run('wp/delete-content', { id: 1 });
  await cli(['approve', error.approval, '--refuse'], cliEnv(stateDir));
  await api('setSwitch', { kind: 'group', name: 'wp-users', on: false });
  await cli(['approve', '--drift', '--lock', join(stateDir, 'a.lock')], cliEnv(stateDir, envFor(site)));
  await setToggles(site, { groups: ['forms'] });
  await agent.adapter.session().site().catalog.read('reloaded');
  await agent.run('wp/list-content');

  const targets = [{ kind: 'post', id: 1, title: 'Hello world!' }];
  expect(await auditRecords(stateDir, '--outcome', 'waiting')).toMatchObject([
    { ability: 'wp/delete-content', targets },
  ]);
  expect(await auditRecords(stateDir, '--outcome', 'refused')).toEqual([]);
  expect(await auditRecords(stateDir, '--outcome', 'decided')).toMatchObject([
    { action: 'refused a call', client: 'wp-abilities approve', targets },
    { action: 'switched group wp-users off', client: 'wp-abilities console' },
    { action: expect.stringContaining('lock file') },
    { action: 'switched group forms off', client: 'wp-admin' },
  ]);
});

it('keeps the id behind a long input, and says why an ability fails', async () => {
  const stateDir = scratchDir();
  const agent = await agentFor({ site, settings: { stateDir } });
  await agent.run('wp/update-content', {
    edits: Array(30).fill({ find: 'x'.repeat(300), replace: '' }),
    id: 1,
  });
  await agent.run('services/get-service', { id: 99 });
  expect((await auditRecords(stateDir))[0].input.id).toBe(1);
  expect((await cli(['audit', '--health'], cliEnv(stateDir))).stdout).toContain(
    'service_not_found: There is no service',
  );
});

it('reads an audit log of version 1', async () => {
  const stateDir = scratchDir();
  const record = {
    version: 1,
    id: 'a-1',
    time: '2026-01-01T00:00:00.000Z',
    site: 'example.com',
    caller: 'c',
    client: 'x',
    ability: 'a/b',
    effect: 'write',
    input: { id: 1 },
    decision: 'allowed',
    outcome: 'ok',
    duration_ms: 5,
  };
  mkdirSync(join(stateDir, 'audit'));
  writeFileSync(join(stateDir, 'audit', '000001.jsonl'), `${JSON.stringify(record)}\n`);
  expect(await auditRecords(stateDir, '--changes')).toEqual([record]);
});
