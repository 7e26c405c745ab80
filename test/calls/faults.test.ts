import { once } from 'node:events';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { pipeline } from 'node:stream/promises';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import pLimit from 'p-limit';
import { expect, it } from 'vitest';
import { envFor } from '../support/agent.js';
import { auditRecords, cliEnv, startCli } from '../support/cli.js';
import { agentFor, scratchDir, useSite } from '../support/lifetime.js';
import { answerWith, type Exchange, onRuns, proxyTo } from '../support/proxy.js';

const site = useSite();
const JSON_TYPE = { 'content-type': 'application/json' };
/** Each call carries its number, so that a request can be traced to it. */
const numberOf = ({ target, body }: Exchange) => Number(/call-(\d+)/.exec(`${target}${body}`)?.[1]);

const streaming =
  (chunk: string, pauseMs: number) =>
  async ({ response }: Exchange) => {
    async function* forever() {
      for (yield '["'; ; await sleep(pauseMs)) yield chunk;
    }
    await pipeline(Readable.from(forever()), response.writeHead(200, JSON_TYPE));
  };
const afterRunning = (fault) => async (exchange: Exchange) => fault(exchange, await exchange.forward());

const FAULTS: Record<string, [weight: number, fault: (exchange: Exchange) => unknown]> = {
  none: [330, ({ pass }) => pass()],
  latency: [30, ({ pass }) => sleep(100).then(pass)],
  'reset at once': [10, ({ response }) => response.destroy()],
  'reset mid-body': [
    15,
    afterRunning(({ response }, { body }) =>
      response
        .writeHead(200, { ...JSON_TYPE, 'content-length': body.length })
        .write(body.subarray(0, 9), () => response.destroy()),
    ),
  ],
  429: [10, answerWith(429, 'Slow down', { 'retry-after': '0' })],
  503: [10, answerWith(503, '<h1>Unavailable</h1>')],
  '502 after running': [10, afterRunning(answerWith(502, '<h1>Bad gateway</h1>'))],
  html: [10, afterRunning(answerWith(200, '<html><title>Parked</title></html>'))],
  huge: [2, streaming('x'.repeat(1 << 22), 0)],
  endless: [3, streaming('x', 50)],
};

it('comes through 400 mixed calls over a faulty network', { timeout: 600_000 }, async () => {
  const weighted = Object.entries(FAULTS).map(([name, [weight]]) => ({
    weight,
    arbitrary: fc.constant(name),
  }));
  const schedule = fc.sample(fc.oneof(...weighted), { seed: 5, numRuns: 1200 });
  const arrived = [];
  const { url } = await proxyTo(
    site.url,
    onRuns((exchange) => {
      const fault = schedule[arrived.length];
      arrived.push({ call: numberOf(exchange), fault });
      return FAULTS[fault][1](exchange);
    }),
  );
  const stateDir = scratchDir();
  const agent = await agentFor({ site, url, settings: { stateDir, timeout: 4, concurrency: 8 } });
  const NAMES = ['lab/echo-get', 'lab/echo-post', 'lab/echo-get', 'lab/echo-delete'];
  const isWrite = (call: number) => call % 2 === 1;

  const limit = pLimit(8);
  const run = (call: number) => agent.run(NAMES[call % 4], { text: `call-${call}` });
  const answers = await Promise.all(Array.from({ length: 400 }, (_, call) => limit(run, call)));

  expect(new Set(arrived.map(({ fault }) => fault)).size).toBe(Object.keys(FAULTS).length);
  expect(answers.filter(({ error }) => error?.code === 'internal_error')).toEqual([]);
  expect(answers.filter(({ result }, call) => result && result.input.text !== `call-${call}`)).toEqual([]);
  expect(answers.filter(({ isError }) => !isError).length).toBeGreaterThan(280);

  const writes = arrived.filter(({ call }) => isWrite(call));
  expect(new Set(writes.map(({ call }) => call)).size, 'no write is sent twice').toBe(writes.length);
  const records = (await auditRecords(stateDir)).filter(({ decision }) => decision !== 'refused');
  const outcomes = new Map(records.map(({ input, outcome }) => [input.text, outcome]));
  for (const { call, fault } of writes) {
    const { error } = answers[call];
    expect(outcomes.get(`call-${call}`)).toBe(error?.code ?? 'ok');
    if (error && fault !== '429') expect(error.may_have_happened, fault).toBe(true);
  }
});

it('leaves the store and the log whole when a server is killed at random points', async () => {
  const stateDir = scratchDir();
  const arrived = [];
  const { url } = await proxyTo(
    site.url,
    onRuns((exchange) => arrived.push(numberOf(exchange)) && exchange.pass()),
  );
  const settings = { WP_ABILITIES_MAX_WRITES: '100000' };
  let call = 0;
  for (const delayMs of fc.sample(fc.nat(150), { seed: 9, numRuns: 4 })) {
    const server = startCli([], cliEnv(stateDir, { ...envFor(site, 'admin', url), ...settings }));
    const send = (method, params) =>
      server.stdin.write(`${JSON.stringify({ jsonrpc: '2.0', id: ++call, method, params })}\n`);
    const write = () =>
      send('tools/call', {
        name: 'run_write_ability',
        arguments: { name: 'lab/echo-post', input: { text: `call-${call}` } },
      });
    const lines = createInterface(server.stdout)[Symbol.asyncIterator]();
    send('initialize', {
      protocolVersion: '2025-06-18',
      capabilities: {},
      clientInfo: { name: 'raw', version: '1' },
    });
    await lines.next();
    write();
    expect(
      JSON.parse((await lines.next()).value).result.isError,
      'it works after the last kill',
    ).toBeUndefined();
    const before = arrived.length;
    for (let each = 0; each < 40; each++) write();
    await expect.poll(() => arrived.length, { interval: 5, timeout: 30_000 }).toBeGreaterThan(before);
    await sleep(delayMs);
    server.kill('SIGKILL');
    await once(server, 'close');
  }
  const logged = (await auditRecords(stateDir)).map(({ input }) => input.text);
  expect(arrived.length).toBeGreaterThan(6);
  expect(arrived.filter((number) => !logged.includes(`call-${number}`))).toEqual([]);
});
