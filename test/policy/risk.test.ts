import { readFileSync } from 'node:fs';
import { expect, it } from 'vitest';
import { effectOf } from '../../src/catalog/effect.js';
import { REGISTERED } from '../../src/catalog/origin.js';
import { catalogFile, definition } from '../support/definitions.js';
import { agentFor } from '../support/lifetime.js';
import { corpusDefinitions, sharedDir } from '../support/shared.js';
import { PLAIN, RISKY } from './risk-cases.js';

const asWrite = ({ name, ...more }) => definition(name, 'write', more);
const withEffect = (effect, definitions) =>
  definitions.filter((each) => effectOf(each, REGISTERED).effect === effect).map(({ name }) => name);

it('counts a write as destructive if it can take over a site, take it down or move money', () => {
  expect.soft(withEffect('write', RISKY.map(asWrite))).toEqual([]);
  expect(withEffect('destructive', PLAIN.map(asWrite))).toEqual([]);
});

it('refuses such a write on the tool for plain writes, until config lowers its effect', async () => {
  const catalog = [catalogFile([asWrite(RISKY[0]), definition('acme/get-user-password-policy')])];
  const call = async (settings) =>
    (await agentFor({ settings: { catalog, ...settings } })).call('run_write_ability', {
      name: RISKY[0].name,
    });
  expect((await call({})).error.code).toBe('wrong_tool');
  expect((await call({ abilities: { [RISKY[0].name]: { effect: 'write' } } })).error.code).toBe('offline');
  expect(effectOf(asWrite(RISKY[0]), REGISTERED).effectReason).toMatch(/accounts, roles or credentials/);
});

it.skipIf(!sharedDir)("raises 95% of the corpus's risky writes, and at most 5% of the others", () => {
  const { risky, plain } = JSON.parse(readFileSync(new URL('risk-labels.json', import.meta.url), 'utf8'));
  const raised = new Set(withEffect('destructive', corpusDefinitions()));
  const share = (names) => names.filter((name) => raised.has(name)).length / names.length;
  expect(share(risky)).toBeGreaterThanOrEqual(0.95);
  expect(share(plain)).toBeLessThanOrEqual(0.05);
});
