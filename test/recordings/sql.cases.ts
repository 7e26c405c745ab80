import fc from 'fast-check';
import { expect, it } from 'vitest';
import { script, TABLES } from './sql-generator.js';
import type { RecordingSite } from './support.js';
import { isOn } from './variants.js';

const RUNS = Number(process.env.RECORDINGS_RUNS ?? 40);
const SEED = Number(process.env.RECORDINGS_SEED ?? 24);

const inPhp = (value: unknown) =>
  `json_decode(base64_decode('${Buffer.from(JSON.stringify(value)).toString('base64')}'), true)`;

export function sqlCases(site: RecordingSite) {
  const run = (...statements: string[]) =>
    site.php(
      `global $wpdb; foreach (${inPhp(statements)} as $sql) if (false === $wpdb->query($sql)) throw new Exception($wpdb->last_error);`,
    );

  it('ends generated SQL in an exact undo or an honest "cannot"', { timeout: 600_000 }, async () => {
    await run(...Object.entries(TABLES).map(([name, columns]) => `CREATE TABLE ${name} ${columns}`));
    const scripts = fc.sample(script, { seed: SEED, numRuns: RUNS });
    // One request plays all scripts, each as a recording of its own.
    const outcomes = await site.php<{ outcome: string }[]>(`global $wpdb; set_time_limit(0);
      wp_set_current_user(1); $wpdb->suppress_errors();
      foreach (${inPhp(scripts)} as $statements) {
        foreach (${inPhp(Object.keys(TABLES))} as $table) {
          $wpdb->query("DELETE FROM $table");
          $wpdb->query("INSERT INTO $table (id, k, n, t, b, d) VALUES (1, 'a', 1, 'o\\\\'ne\\\\\\\\', x'00ff', 1.5), (2, 'b', NULL, NULL, NULL, 0), (4, 'it''s', 4, '', x'', 2)");
        }
        $before = recorded_dump('prop_');
        $recording = new WP_Abilities_Companion\\Recordings\\Recording(WP_Abilities_Companion\\Recordings\\Header::for_undo('test'));
        array_map([$wpdb, 'query'], $statements);
        $summary = $recording->finish(false);
        $after = recorded_dump('prop_');
        $undo = function ($id) {
          $undo = new WP_Abilities_Companion\\Changes\\Undo(WP_Abilities_Companion\\Changes\\Change::find($id));
          return ['restored' === $undo->run('test')[0]->status, $undo->id, recorded_dump('prop_')];
        };
        [$restored, $id, $now] = $undo($recording->header->change);
        if (!$summary->changed) $outcome = $before === $after ? 'unchanged' : 'WRONG: said that nothing changed';
        elseif (!$restored) $outcome = $now !== $after ? 'WRONG: half undone' : ($summary->cannot_undo ? 'cannot' : 'WRONG: promised an undo');
        elseif ($now !== $before) $outcome = 'WRONG: not as before';
        else $outcome = $undo($id)[2] === $after || $before === $after ? 'undone' : 'WRONG: not redone';
        $outcomes[] = compact('outcome', 'statements') + ['differs' => array_merge(array_diff($now, $before), array_diff($before, $now))];
      }
      return $outcomes;`);

    const count = (outcome: string) => outcomes.filter((each) => each.outcome === outcome).length;
    if (process.env.RECORDINGS_RUNS)
      console.log(['undone', 'unchanged', 'cannot'].map((each) => `${each}: ${count(each)}`).join(', '));
    expect(outcomes.filter(({ outcome }) => outcome.startsWith('WRONG')).slice(0, 5)).toEqual([]);
    expect(count('undone')).toBeGreaterThan(RUNS / 3);
  });

  it("leaves a plugin's own queries as they would be without a recording", async () => {
    await run(
      'CREATE TABLE acme_files (id int NOT NULL AUTO_INCREMENT, name varchar(20), data blob, PRIMARY KEY (id))',
    );
    const { body } = await site.roundTrip(() =>
      site.write(`$wpdb->insert('acme_files', ['name' => 'é 100%', 'data' => 'one']); $first = $wpdb->insert_id;
        $wpdb->query("INSERT INTO acme_files (name) VALUES ('ü')");
        $wpdb->insert('acme_files', ['name' => 'c']); $wpdb->get_var('SELECT 1');
        $ids = [$first, $wpdb->insert_id];
        return [$ids, $wpdb->update('acme_files', ['name' => 'd'], ['id' => $first]), $wpdb->insert_id, $wpdb->last_error]`),
    );
    expect(body.value).toEqual([[1, 3], 1, 3, '']);
  });

  it("does not orphan or cascade to rows in an unknown plugin's tables", async () => {
    await run(
      'CREATE TABLE wp_acme_forms (id int NOT NULL AUTO_INCREMENT, PRIMARY KEY (id))',
      'CREATE TABLE wp_acme_entries (id int NOT NULL AUTO_INCREMENT, form_id int, PRIMARY KEY (id))',
      'CREATE TABLE wp_other (id int NOT NULL, owner int, PRIMARY KEY (id), FOREIGN KEY (owner) REFERENCES wp_acme_forms (id) ON DELETE CASCADE)',
    );
    const { change, recorded } = await site.write(`$wpdb->insert('wp_acme_forms', ['id' => 5])`);
    expect(recorded.effects).toEqual(['Created 1 row in acme_forms.']);
    await run('INSERT INTO wp_acme_entries (form_id) VALUES (5)');
    expect((await site.undoStep(change)).reason).toContain('a row in acme_entries');
    await run('DELETE FROM wp_acme_entries', 'INSERT INTO wp_other VALUES (1, 5)');
    expect((await site.undoStep(change)).reason).toContain('later data depends on');
    expect((await site.write(`$wpdb->delete('wp_acme_forms', ['id' => 5])`)).recorded).toHaveProperty(
      'cannot_undo',
    );
  });

  it.runIf(isOn('mariadb'))('does not undo a write that has fired a trigger', async () => {
    await run(
      'CREATE TABLE wp_watched (id int NOT NULL, PRIMARY KEY (id))',
      "CREATE TRIGGER copies AFTER INSERT ON wp_watched FOR EACH ROW INSERT INTO acme_files (name) VALUES ('copy')",
    );
    const { change } = await site.write(`$wpdb->insert('wp_watched', ['id' => 1])`);
    expect((await site.undoStep(change)).reason).toContain('has a trigger');
  });

  it.runIf(isOn('mariadb'))('stays within the memory limit when rows come one by one', async () => {
    const insert = (count: number, key: string) =>
      site.write(`ini_set('memory_limit', '40M'); set_time_limit(0);
        for ($n = 0; $n < ${count}; $n++) $wpdb->insert($wpdb->postmeta, ['post_id' => 1, 'meta_key' => "${key}$n", 'meta_value' => str_repeat('x', 100)])`);
    await site.roundTrip(() => insert(5000, 'few'));
    expect((await insert(100_000, 'many')).recorded.cannot_undo).toContain('more data');
    await run("DELETE FROM wp_postmeta WHERE meta_key LIKE 'many%'");
  });

  it('writes 100,000 rows within the default memory limit, as not undoable', async () => {
    await run(
      'CREATE TABLE wp_many (id int NOT NULL AUTO_INCREMENT, t text, PRIMARY KEY (id))',
      `INSERT INTO wp_many (t) VALUES ('${'x'.repeat(200)}')`,
    );
    const limited = (code: string) =>
      site.write(`ini_set('memory_limit', '40M'); ${code}; return ini_get('memory_limit')`);
    for (const [code, effect] of [
      [
        `for ($n = 0; $n < 17; $n++) $wpdb->query('INSERT INTO wp_many (t) SELECT t FROM wp_many')`,
        /rows in many/,
      ],
      [`$wpdb->query("UPDATE wp_many SET t = 'y'")`, /^Changed 131072 rows in many/],
      [`$wpdb->query('DELETE FROM wp_many')`, /^Deleted 131072 rows in many/],
    ] as const) {
      const { body, recorded } = await limited(code);
      expect(body.value).toBe('40M');
      expect(recorded.cannot_undo).toContain('more data than a recording can hold');
      expect(recorded.effects[0]).toMatch(effect);
    }
  });
}
