import { expect, it } from 'vitest';
import { audienceOf } from '../../src/authoring/check/audience.js';
import { cli, cliEnv } from '../support/cli.js';
import { scratchDir, scratchFile } from '../support/lifetime.js';
import { ability, snapshotOf } from './support.js';

const checkExpenses = async (...more) =>
  (
    await cli(['check', '--plugin', 'test/authoring/expenses', '--json', ...more], {
      ...process.env,
      ...cliEnv(scratchDir()),
    })
  ).json();

it('tells an author the mistakes that take several calls or several items to show', async () => {
  const { findings } = await checkExpenses();
  expect(findings.map(({ ability, rule }) => `${ability} ${rule}`)).toEqual([
    'expenses/add-policy weak-capability',
    'expenses/archive-claim open-to-more',
    'expenses/archive-claim changes-other-items',
    'expenses/cast-vote differs-from-description',
    'expenses/clear-claims differs-from-description',
    'expenses/clear-some-claims no-owner-check',
    'expenses/create-claim self-approval',
    'expenses/create-claim changes-other-items',
    'expenses/create-claim negative-amount',
    'expenses/delete-claim differs-from-description',
    'expenses/duplicate-policy private-content',
    'expenses/get-total open-to-more',
    'expenses/list-claims private-content',
    'expenses/list-claims ignored-filter',
    'expenses/list-policies wrong-page',
    'expenses/list-remarks private-content',
    'expenses/publish-policy no-owner-check',
    'expenses/rename-claim not-saved',
    'expenses/set-claim-urgency not-saved',
    'expenses/settle-claim overdrawn',
    'expenses/trash-policy differs-from-description',
    'expenses/update-claim differs-from-description',
    'expenses/update-settings update-wipes-fields',
  ]);
});

it.each([
  ['Sales figures (administrators only).', 'editor', false],
  ['Sets the flag. Moderators (editors and administrators) only.', 'author', false],
  ['Creates a poll. For authors and above.', 'contributor', false],
  ['Returns a poll to any signed-in user.', 'visitor', false],
  ['Deletes an ad. For the seller or a moderator.', 'author', true],
  ['Returns one ad. Drafts are visible only to the seller and to moderators.', undefined, undefined],
  ['Lists the ads. Anyone can browse; signed-in users also get prices.', undefined, undefined],
  ['Lists the items. Costs are shown to managers only.', undefined, undefined],
  ['Lists the authors of a book.', undefined, undefined],
])('reads from %j that it leaves out the roles up to %s', (description, highest, includesOwner) => {
  const audience = audienceOf(snapshotOf(ability({ description })).abilities[0]);
  expect([audience?.others.at(-1), audience?.includesOwner]).toEqual([highest, includesOwner]);
});

it('finds nothing once they are corrected', async () => {
  const setup = scratchFile("<?php update_option( 'expenses_corrected', true );", 'corrected.php');
  expect(await checkExpenses('--setup', setup)).toMatchObject({ findings: [], unexercised: [] });
});
