import { readFileSync, writeFileSync } from 'node:fs';
import { join } from 'node:path';
import { beforeAll, describe, expect, it } from 'vitest';
import type { CheckReport } from '../../src/authoring/check/check.js';
import { formatCheckReport } from '../../src/authoring/check/text.js';
import { tempDir } from '../support/agent.js';
import { cli, cliEnv } from '../support/cli.js';
import { scratchFolder } from './support.js';

const run = (...args) => cli(args, { ...process.env, ...cliEnv(tempDir()) });
const checkHotel = (...more) =>
  run('check', '--plugin', 'test/authoring/hotel', '--routes', 'hotel/v1', '--json', ...more);

describe('an author who checks a plugin that starts with no data', () => {
  let accessFile: string;
  let corrected: { code: number; report: CheckReport };
  let report: CheckReport;
  beforeAll(async () => {
    const folder = tempDir();
    const setup = join(folder, 'corrected.php');
    writeFileSync(setup, "<?php update_option( 'hotel_corrected', true );");
    accessFile = join(folder, 'access.json');
    const first = await checkHotel(
      '--setup',
      setup,
      '--access',
      accessFile,
      '--update-access',
      '--fail-on-unexercised',
    );
    corrected = { code: first.code, report: first.json() };
    report = (await checkHotel('--access', accessFile)).json();
  });
  const findingsOf = (rule: string) => report.findings.filter((finding) => finding.rule === rule);

  it('hears nothing against a public form, a public list or a guest who manages their own booking', () => {
    expect(corrected).toMatchObject({ code: 0, report: { findings: [], unexercised: [] } });
    expect(corrected.report.access).toContainEqual(
      expect.objectContaining({
        ability: 'hotel/delete-booking',
        allowed: ['administrator'],
        ownOnly: 'subscriber',
      }),
    );
  });

  it("is told each mistake, which shows on the items that the plugin's own creates have made", () => {
    const found = report.findings.filter(({ rule }) => rule !== 'access-changed');
    expect(found.map(({ ability, rule }) => `${ability} ${rule}`)).toEqual([
      'hotel-v1/delete-booking visitor-can-write',
      'hotel-v1/delete-booking no-permission-callback',
      'hotel-v1/send-notices subscriber-can-write',
      'hotel/book-room stored-html',
      'hotel/book-room error-without-status',
      'hotel/close-room no-owner-check',
      'hotel/close-room undeclared-delete',
      'hotel/close-room any-post-type',
      'hotel/delete-booking subscriber-can-write',
      'hotel/delete-booking false-success',
      'hotel/get-calendar personal-data',
      'hotel/get-info exposed-secret',
      'hotel/join role-escalation',
      'hotel/join stored-html',
      'hotel/list-reviews personal-data',
      'hotel/list-rooms private-content',
      'hotel/list-rooms ignored-limit',
      'hotel/search-bookings unescaped-sql',
      'hotel/update-booking update-wipes-fields',
      'hotel/update-settings weak-capability',
    ]);
    expect(findingsOf('subscriber-can-write').at(-1).message).toMatch(
      /another user's data in wp_bookings.*"booking_id":1/,
    );
    expect(findingsOf('role-escalation')[0].message).toMatch(
      /^A visitor gave an account the role administrator/,
    );
    expect(report.unpaged).toEqual(['hotel/get-calendar']);
  });

  it('is told who has gained access since the file was written', () => {
    expect(JSON.parse(readFileSync(accessFile, 'utf8'))).toMatchObject({
      version: 1,
      abilities: { 'hotel/add-room': ['administrator', 'editor'] },
    });
    expect(
      findingsOf('access-changed').map(({ ability, message }) => [ability, message.split(': ').at(-1)]),
    ).toEqual([
      ['hotel-v1/delete-booking', 'editor, author, contributor, subscriber, visitor.'],
      ['hotel-v1/send-notices', 'editor, author, contributor, subscriber.'],
      ['hotel/close-room', 'author, contributor.'],
      ['hotel/delete-booking', 'editor, author, contributor, subscriber.'],
      ['hotel/update-settings', 'editor, author, contributor.'],
    ]);
  });

  it('learns which writes can be undone, and what stands in the way of the others', () => {
    const undoOf = (name: string) => report.undo.find(({ ability }) => ability === name);
    for (const name of ['hotel/update-booking', 'hotel/close-room', 'hotel-v1/delete-booking'])
      expect(undoOf(name)).toEqual({ ability: name, undoable: true });
    expect(undoOf('hotel/book-room')).toMatchObject({ undoable: false, reason: 'It sends 1 email.' });
    expect(undoOf('hotel/clear-bookings')).toMatchObject({
      undoable: false,
      reason: expect.stringMatching(/wp_bookings still differed.*TRUNCATE TABLE wp_bookings/),
    });
    expect(formatCheckReport(report, 'text')).toContain('no   hotel/book-room: It sends 1 email.');
  });
});

it("runs the guide's example, in which lint and check find nothing", async () => {
  const [, code] = /```php\n(<\?php.*?)```/s.exec(readFileSync('docs/authoring.md', 'utf8'));
  const folder = scratchFolder();
  writeFileSync(join(folder, 'notice.php'), code);
  const strict = ['--plugin', folder, '--fail-on', 'note'];
  const [linted, checked] = await Promise.all([
    run('lint', ...strict),
    run('check', ...strict, '--fail-on-unexercised'),
  ]);
  expect(linted).toMatchObject({ code: 0, stdout: 'No findings in 1 ability.\n' });
  expect(checked).toMatchObject({ code: 0, stdout: expect.stringContaining('yes  notice/update-text') });
});
