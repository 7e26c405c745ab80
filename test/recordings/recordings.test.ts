// One site serves all of these, since starting one takes longer than most of them.
import { afterAll, describe, expect, it } from 'vitest';
import { historyCases } from './history.cases.js';
import { newPost, recordingCases } from './recording.cases.js';
import { sqlCases } from './sql.cases.js';
import { startRecordingSite } from './support.js';
import { undoCases } from './undo.cases.js';

const site = await startRecordingSite();
afterAll(() => site.stop());

describe('recording', () => recordingCases(site));
describe('undo by rows', () => undoCases(site));
describe('history', () => historyCases(site));
describe('SQL', () => sqlCases(site));

it('leaves no table, option or event behind when the plugin is deleted', async () => {
  await site.write(`wp_delete_post(${newPost('Brief')}, true); wp_delete_comment(1, true)`, {
    keep_data: true,
  });
  const traces = `global $wpdb; wp_cache_flush(); return array_values(array_filter([
    ...$wpdb->get_col("SHOW TABLES LIKE '%abilities%'"), wp_get_schedule('wp_abilities_companion_prune'),
    ...$wpdb->get_col("SELECT option_name FROM $wpdb->options WHERE option_name LIKE 'wp_abilities%'")]));`;
  expect(await site.php(traces)).toEqual(
    expect.arrayContaining([
      'wp_abilities_companion_recordings',
      'daily',
      'wp_abilities_companion_destructive',
    ]),
  );
  await site.php(`uninstall_plugin('wp-abilities-companion/wp-abilities-companion.php');`);
  expect(await site.php(traces)).toEqual([]);
});

it('has given PHP nothing to warn of', () => {
  expect(
    site
      .log()
      .split('\n')
      .filter((line) => /PHP (Warning|Notice|Deprecated)/.test(line)),
  ).toEqual([]);
});
