import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import fc from 'fast-check';
import { beforeAll, describe, expect, it } from 'vitest';
import type { CheckReport } from '../../src/authoring/check/check.js';
import { madeUpInputs } from '../../src/authoring/check/inputs.js';
import { References } from '../../src/authoring/check/references.js';
import { formatCheckReport } from '../../src/authoring/check/text.js';
import { checkArguments } from '../../src/schema/index.js';
import { tempDir } from '../support/agent.js';
import { cli, cliEnv } from '../support/cli.js';
import { ability, input, scratchFolder, snapshotOf } from './support.js';

const PLUGIN = 'test/authoring/unsafe-plugin';
const run = (...args) => cli(args, { ...process.env, ...cliEnv(tempDir()) });

describe('an author who checks a plugin', () => {
  let code: number;
  let report: CheckReport;
  beforeAll(async () => {
    const outcome = await run('check', '--plugin', PLUGIN, '--json');
    [code, report] = [outcome.code, outcome.json()];
  });

  it('is told each planted fault, and nothing about the sound abilities that look like them', () => {
    expect(code).toBe(1);
    expect(report.findings.map(({ ability, rule }) => `${ability} ${rule}`)).toEqual([
      'unsafe/count-visit not-idempotent',
      'unsafe/delete-page visitor-can-write',
      'unsafe/get-declared unknown-capability',
      'unsafe/get-everything large-result',
      'unsafe/get-exit crash',
      // Before 7.1, WordPress does not turn the empty input of a read into an array.
      expect.stringMatching(
        process.env.WORDPRESS_DIR
          ? /^unsafe\/get-limit (php-notice|crash)$/
          : /^unsafe\/get-limit php-notice$/,
      ),
      'unsafe/get-locked unknown-capability',
      'unsafe/get-members visitor-reads-accounts',
      'unsafe/get-memory crash',
      'unsafe/get-migrated readonly-sets-up',
      'unsafe/get-missing crash',
      'unsafe/get-printed printed-output',
      'unsafe/get-report readonly-writes',
      'unsafe/get-sales open-to-more',
      'unsafe/get-ticket readonly-writes',
      'unsafe/get-total invalid-output',
      'unsafe/promote-me subscriber-can-write',
      'unsafe/purge-log visitor-can-write',
      'unsafe/set-motto subscriber-can-write',
    ]);
  });

  it('gets the line, the role and the input of a fault', () => {
    const source = readFileSync(join(PLUGIN, 'unsafe-plugin.php'), 'utf8').split('\n');
    for (const { ability, location } of report.findings) expect(source[location.line - 1]).toContain(ability);
    expect(report.findings[1].message).toMatch(/wp_posts \(page\).*as visitor, with \{"id":2\}/);
  });

  it('sees who gets in, and what could not be exercised, apart from the findings', () => {
    const allowed = (name) => report.access.find(({ ability }) => ability === name).allowed;
    expect(allowed('sound/add-once')).toEqual(['administrator', 'editor', 'author', 'contributor']);
    expect(allowed('sound/get-hours')).toContain('visitor');
    expect(allowed('sound/reset')).toEqual(['administrator']);
    expect(report.unexercised).toEqual([
      { ability: 'unsafe/purge-log', reason: expect.stringContaining('It changed nothing') },
      { ability: 'unsafe/get-locked', reason: expect.stringContaining('Nobody got in') },
      { ability: 'sound/get-rates', reason: expect.stringContaining('rates.example') },
    ]);
  });

  it('reads first what was not exercised, and can have that fail the build', async () => {
    const text = formatCheckReport(report, 'text');
    expect(text).toMatch(/^Not exercised \(3\)/);
    expect(text.split('\n').at(-1)).toMatch(/^3 of \d+ abilities were not exercised\. \d+ errors/);
    const strict = await run(
      'check',
      '--plugin',
      PLUGIN,
      '--include',
      'sound/get-rates',
      '--fail-on-unexercised',
    );
    expect([strict.code, strict.stdout]).toEqual([1, expect.stringContaining('No findings')]);
  });

  it('gets only a note for a read that stores a migration flag once', () => {
    expect(report.findings.find(({ ability }) => ability === 'unsafe/get-migrated').severity).toBe('note');
  });

  it('has the same report as SARIF', () => {
    const [{ tool, results }] = JSON.parse(formatCheckReport(report, 'sarif')).runs;
    expect(results.map(({ ruleIndex }) => tool.driver.rules[ruleIndex].id)).toEqual(
      report.findings.map(({ rule }) => rule),
    );
  });

  it('cannot point it at a live site', async () => {
    const { code, stderr } = await run('check', '--site', 'http://127.0.0.1:1');
    expect([code, stderr]).toEqual([2, expect.stringContaining('never runs on a live site')]);
  });
});

it('diff tells who gained access and which route is gone, and leaves both folders as they were', async () => {
  const version = (permission, routes) => {
    const folder = scratchFolder();
    writeFileSync(
      join(folder, 'notes.php'),
      `<?php /* Plugin Name: Notes */ add_action('wp_abilities_api_init', fn () => wp_register_ability('notes/get-note', [
        'label' => 'Note', 'description' => 'Gets the note.', 'category' => 'site', 'permission_callback' => ${permission},
        'execute_callback' => fn () => touch(__DIR__ . '/touched'), 'meta' => ['show_in_rest' => true],
      ]));
      add_action('rest_api_init', fn () => array_map(fn ($path) => register_rest_route('notes/v1', $path, [
        'callback' => '__return_true', 'permission_callback' => 'is_user_logged_in',
      ]), ${JSON.stringify(routes)}));`,
    );
    return folder;
  };
  const folders = [
    version("fn () => current_user_can('edit_posts')", ['/notes', '/tags']),
    version("'__return_true'", ['/notes']),
  ];
  const { code, stdout } = await run('diff', ...folders, '--routes', 'notes/v1');
  expect([code, stdout]).toEqual([
    1,
    expect.stringContaining('notes/get-note access: subscriber, visitor can now run it'),
  ]);
  expect(stdout.match(/\S+(?=:? was removed)/g)).toEqual([expect.stringContaining('notes-v1/list-tags')]);
  expect(() => readFileSync(join(folders[1], 'touched'))).toThrow('ENOENT');
});

it('makes up input that its schema allows', () => {
  const bound = fc.integer({ min: -50, max: 50 });
  const { schema } = fc.letrec((tie) => ({
    schema: fc.oneof(
      { maxDepth: 3 },
      bound.map((minimum) => ({ type: 'integer', minimum, maximum: minimum + 3 })),
      bound.map((minimum) => ({ type: 'number', exclusiveMinimum: minimum, exclusiveMaximum: minimum + 1 })),
      fc.nat(30).map((minLength) => ({ type: 'string', minLength, maxLength: minLength + 1 })),
      fc
        .constantFrom('email', 'uri', 'date-time', 'uuid', 'ip', 'hex-color')
        .map((format) => ({ type: 'string', format })),
      fc.constantFrom(
        { type: ['null', 'boolean'] },
        { type: 'string', enum: ['a', 'b'] },
        { type: 'string', pattern: '^[A-Z]{3}$' },
      ),
      fc.record({ type: fc.constant('array'), items: tie('schema'), minItems: fc.nat(3) }),
      tie('schema').map((inner) => ({ type: 'object', properties: { inner }, required: ['inner'] })),
    ),
  }));
  fc.assert(
    fc.property(schema, schema, (post_id, other) => {
      const [subject] = snapshotOf(ability(input({ post_id, other }, { required: ['post_id'] }))).abilities;
      for (const made of madeUpInputs(subject, new References(subject, { post: 7 })))
        expect(checkArguments(subject.inputSchema, made)).toMatchObject({ ok: true });
    }),
    { seed: 19 },
  );
});
