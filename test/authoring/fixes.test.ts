import { afterAll, beforeAll, expect, it } from 'vitest';
import { lint } from '../../src/authoring/lint/lint.js';
import { LINT_RULES } from '../../src/authoring/lint/rules/index.js';
import { type Site, startSite } from '../wordpress/site.js';
import { MENDABLE, OTHERS } from './faults.js';
import { ability, snapshotOf } from './support.js';

let site: Site;
beforeAll(async () => {
  site = await startSite({ fixture: false });
});
afterAll(() => site.stop());

const fromJson = (value) =>
  `json_decode(base64_decode('${Buffer.from(JSON.stringify(value)).toString('base64')}'), true)`;
const findingsOf = async (definition) =>
  (await lint(snapshotOf(JSON.parse(JSON.stringify(definition))))).findings;

it('mends each fault with the PHP that it shows, without making an error of another kind', async () => {
  const programs = await Promise.all(
    MENDABLE.map(async ([, , changes]) => {
      const [{ fix }] = await findingsOf(ability(changes));
      return `$args = ${fromJson(ability(changes))};\n${fix}\n$mended[] = $args;`;
    }),
  );
  const mended = await site.php(`${programs.join('\n')} return $mended;`);
  for (const [index, [id, what]] of MENDABLE.entries()) {
    const left = (await findingsOf(mended[index])).filter(
      ({ rule, severity }) => rule === id || severity === 'error',
    );
    expect(left, what).toEqual([]);
  }
});

it('shows only PHP that parses', async () => {
  const found = await Promise.all(OTHERS.map(([, , changes]) => findingsOf(ability(changes))));
  const snippets = [...LINT_RULES.map(({ example }) => example), ...found.flat().map(({ fix }) => fix)];
  const parsed = await site.php(
    `return array_map(fn ($code) => token_get_all("<?php $code", TOKEN_PARSE) > [], ${fromJson(snippets)});`,
  );
  expect(parsed).toEqual(snippets.map(() => true));
});
