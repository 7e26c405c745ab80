import { comment } from '../../lint/php.js';
import { quoted } from '../../lint/wording.js';
import { tablesOf } from '../edits.js';
import { FILTERED_ROLES, STORED_MARKUP } from '../probes.js';
import { type CheckRule, EXECUTE, eachTrial, placeOf, seenWith, who } from './shared.js';

/** Input that does not stay text. */
export const INPUT_RULES: readonly CheckRule[] = [
  {
    id: 'unescaped-sql',
    severity: 'error',
    summary: 'Text from the input becomes part of an SQL statement.',
    why: 'A name with an apostrophe breaks the query, and the caller can read or change any table. `sanitize_text_field()` does not prevent that.',
    example:
      "$rows = $wpdb->get_results( $wpdb->prepare( 'SELECT * FROM %i WHERE name = %s', $table, $input['name'] ) );",
    check: eachTrial(function* ({ probes }) {
      const run = probes.markup?.find(({ unescaped }) => unescaped);
      if (!run?.unescaped) return;
      const { message: sql, location } = run.unescaped;
      yield {
        pointer: EXECUTE,
        message: `Input stood as SQL in ${quoted(sql.replace(/\s+/g, ' '))}. ${seenWith(run)}`,
        fix: comment('Use $wpdb->prepare() for a value, and a list of allowed names for a column.'),
        location,
      };
    }),
  },
  {
    id: 'stored-html',
    severity: 'warning',
    summary: 'A user who may not post unfiltered HTML can store a script.',
    why: "It runs in an administrator's browser wherever the value is printed without escaping. If you escape it everywhere, turn the rule off for that ability.",
    example: "$note = sanitize_textarea_field( $input['note'] );",
    check: eachTrial(function* ({ probes }) {
      for (const run of probes.markup?.filter(({ role }) => FILTERED_ROLES.includes(role)) ?? []) {
        const edits = run.edits.filter(({ after }) => STORED_MARKUP.test(JSON.stringify(after) ?? ''));
        if (edits.length === 0) continue;
        return yield {
          pointer: EXECUTE,
          message: `${who(run)} stored HTML with a script in ${tablesOf(edits)}. ${seenWith(run)}`,
          fix: comment('Pass the text through sanitize_text_field() or wp_kses_post().'),
          location: placeOf(edits),
        };
      }
    }),
  },
];
