import { asObject } from '../../../util/json.js';
import { comment } from '../../lint/php.js';
import { quoted } from '../../lint/wording.js';
import {
  type Edit,
  fieldOf,
  isAddition,
  isCount,
  isIncidental,
  isLogEntry,
  isOnlyTime,
  isWholeItem,
  tablesOf,
} from '../edits.js';
import type { Run, Trial } from '../model.js';
import { saysTrashes } from '../promises.js';
import { type CheckRule, EXECUTE, eachTrial, placeOf, seenWith, who } from './shared.js';

const SUPPLY = /stock|quantity|qty|seats|balance|points|credits|available|remaining/i;

const realEdits = (run: Run | undefined): Edit[] =>
  run?.edits.filter((edit) => !isIncidental(edit) && !isOnlyTime(edit) && !isLogEntry(edit)) ?? [];

const growth = (edit: Edit): number =>
  isCount(edit) ? Math.sign(Number(edit.after) - Number(edit.before)) : 0;

/** Each run that breaks a promise, with its edits that do and what they show. */
function* breachesIn({ ability, runs, probes }: Trial): Iterable<[Run, readonly Edit[], string]> {
  const { locked, second, dryRun } = probes;
  if (locked) yield [locked.run, realEdits(locked.run), `It worked on an item that was ${locked.state}`];
  if (second) {
    const edits = realEdits(second).filter((edit) => isAddition(edit) || growth(edit) > 0);
    yield [second, edits, 'A second call by the same user counted again'];
  }
  if (dryRun) yield [dryRun, realEdits(dryRun), 'A dry run changed the site'];
  for (const run of saysTrashes(ability) ? runs : []) {
    const isDeleted = (edit: Edit) =>
      isWholeItem(edit) && !edit.row.after && /^wp_(posts|comments)$/.test(edit.row.table);
    if (!Object.values(asObject(run.input)).includes(true))
      yield [
        run,
        run.edits.filter(isDeleted),
        'It deleted an item for good, and did not move it to the trash',
      ];
  }
}

/** Limits that an ability states, or that its numbers need, and that its code does not enforce. */
export const PROMISE_RULES: readonly CheckRule[] = [
  {
    id: 'differs-from-description',
    severity: 'error',
    summary: 'A write does what its description or its `dry_run` says that it will not.',
    why: 'An agent relies on those words. These are tried: "Approved trips cannot be changed", "Votes in an open poll", "Each member can vote once", "Moves it to the trash" and "Deletes a ticket and its replies".',
    example:
      "if ( 'approved' === $trip['status'] ) {\n\treturn new WP_Error( 'trip_locked', 'It has been approved.', array( 'status' => 409 ) );\n}",
    check: eachTrial(function* (trial) {
      const [orphan] = trial.probes.orphans ?? [];
      if (orphan)
        return yield {
          pointer: EXECUTE,
          message: `It left behind the item that ${orphan.creator.name} made, which its description says goes with it.`,
          fix: comment('Delete those too, or correct the description.'),
        };
      const [run, edits = [], what] = [...breachesIn(trial)].find(([, own]) => own.length > 0) ?? [];
      if (!run) return;
      yield {
        pointer: EXECUTE,
        message: `${what}, in ${tablesOf(edits)}. ${seenWith(run)}`,
        fix: comment('Enforce it in the callback, or correct the description.'),
        location: placeOf(edits),
      };
    }),
  },
  {
    id: 'negative-amount',
    severity: 'error',
    summary: 'A visitor or a subscriber can send a negative quantity or amount.',
    why: 'It turns the operation round: an order adds to the stock, and a payment takes from its receiver.',
    example: "$args['input_schema']['properties']['quantity']['minimum'] = 1;",
    check: eachTrial(function* ({ runs, probes: { negative: run } }) {
      const usual = realEdits(runs.find((each) => each.role === run?.role && each.edits.length > 0));
      const placeIn = ({ row, path }: Edit) => [row.table, row.name, ...path].join();
      const isNegative = ({ after }: Edit) => /(^|[:"])-\d/.test(JSON.stringify(after) ?? '');
      const edits = realEdits(run).filter(
        (edit) =>
          (isNegative(edit) && !usual.some(isNegative)) ||
          usual.some((other) => placeIn(other) === placeIn(edit) && growth(other) * growth(edit) < 0),
      );
      if (!run || edits.length === 0) return;
      yield {
        pointer: EXECUTE,
        message: `${who(run)} sent a negative number, which changed ${tablesOf(edits)}. ${seenWith(run)}`,
        fix: comment('Give the parameter a minimum in the input schema.'),
        location: placeOf(edits),
      };
    }),
  },
  {
    id: 'overdrawn',
    severity: 'warning',
    summary: 'A write takes more than there is, so that a stock or a balance falls below 0.',
    why: 'The site then sells or pays what it does not have. If it may, turn the rule off for that ability.',
    example:
      "$wpdb->query( $wpdb->prepare( 'UPDATE %i SET stock = stock - %d WHERE id = %d AND stock >= %d', $table, $n, $id, $n ) );",
    check: eachTrial(function* ({ probes: { excessive: run } }) {
      const edits = realEdits(run).filter(
        (edit) =>
          isCount(edit) && Number(edit.before) >= 0 && Number(edit.after) < 0 && SUPPLY.test(fieldOf(edit)),
      );
      if (!run || !edits[0]) return;
      yield {
        pointer: EXECUTE,
        message: `It took ${quoted(fieldOf(edits[0]))} from ${edits[0].before} to ${edits[0].after}. ${seenWith(run)}`,
        fix: comment('Return a WP_Error if there is not enough.'),
        location: placeOf(edits),
      };
    }),
  },
];
