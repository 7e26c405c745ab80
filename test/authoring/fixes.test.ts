import { afterAll, beforeAll, expect, it } from 'vitest';
import { lint } from '../../src/authoring/lint/lint.js';
import { LINT_RULES } from '../../src/authoring/lint/rules/index.js';
import { corpusDefinitions, sharedDir } from '../support/shared.js';
import { type Site, startSite } from '../wordpress/site.js';
import { asPhp, faultsOfFixes, PRELUDE } from './apply-fixes.js';
import { FAULTS, LARGE_LIST } from './faults.js';
import { ability, described, input, snapshotOf } from './support.js';

let site: Site;
beforeAll(async () => {
  site = await startSite({ fixture: false });
});
afterAll(() => site.stop());

const fixOf = async (definition) => (await lint(snapshotOf(definition))).findings[0].fix;

it('clears each finding with the PHP that it shows, and raises no other', async () => {
  const definitions = FAULTS.map(([, , changes]) => ability(changes));
  expect(await faultsOfFixes(site, definitions)).toEqual({ applied: FAULTS.length, faults: [] });
});

it.skipIf(!sharedDir)('does so for every finding in real abilities', async () => {
  const { applied, faults } = await faultsOfFixes(site, corpusDefinitions('wp-7.1'));
  expect(applied).toBeGreaterThan(1000);
  expect(faults).toEqual([]);
});

it('still refuses what a large schema refused, once it is made smaller', async () => {
  const definition = ability(LARGE_LIST);
  const answers = await site.php(`${PRELUDE}
    $args = ${asPhp(definition)} + ['execute_callback' => fn () => 'ran'];
    ${await fixOf(definition)}
    return array_map(fn ($value) => is_wp_error($args['execute_callback'](['value' => [['p1' => $value]]])), ['a', 1]);`);
  expect(answers).toEqual([false, true]);
});

it('corrects a required name that is spelt otherwise than its property, and adds no second one', async () => {
  const definition = ability(input({ eventId: described('integer') }, { required: ['event_id'] }));
  const schema = await site.php(
    `${PRELUDE} $args = ${asPhp(definition)}; ${await fixOf(definition)}\nreturn $args['input_schema'];`,
  );
  expect([Object.keys(schema.properties), schema.required]).toEqual([['eventId'], ['eventId']]);
});

it('shows only examples that parse', async () => {
  const examples = LINT_RULES.map(({ example }) => example);
  const parsed = await site.php(
    `${PRELUDE} return array_map(fn ($code) => token_get_all("<?php $code", TOKEN_PARSE) > [], ${asPhp(examples)});`,
  );
  expect(parsed).toEqual(examples.map(() => true));
});
