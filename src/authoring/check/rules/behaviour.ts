import { asObject, asStrings } from '../../../util/json.js';
import { identifierWords, plural } from '../../../util/text.js';
import { assign, comment } from '../../lint/php.js';
import { listed } from '../../lint/wording.js';
import { claimsSuccess } from '../answers.js';
import {
  type Edit,
  fieldOf,
  isAddition,
  isIncidental,
  isLogEntry,
  isOnlyTime,
  isWholeItem,
  tablesOf,
} from '../edits.js';
import { parametersOf } from '../inputs.js';
import type { Item } from '../items.js';
import { ADMINISTRATOR, hadEffect, isOk, type Run, type Trial } from '../model.js';
import { saysErases } from '../promises.js';
import { managesItems, replacesItems } from '../purpose.js';
import { isRoute } from '../request.js';
import { ANNOTATIONS, type CheckRule, EXECUTE, eachTrial, placeOf, seenWith } from './shared.js';

const SET_UP_FLAG = /migrat|version|install|upgrad|initiali[sz]|set_?up|seeded|_done$/i;

const effectsOf = (edits: readonly Edit[], { emails }: Run): string =>
  [edits.length > 0 && `changed ${tablesOf(edits)}`, emails > 0 && `sent ${plural(emails, 'email')}`]
    .filter(Boolean)
    .join(' and ');

/** The run stored a flag, perhaps with the work that the flag stands for, and a second call then wrote nothing. */
function isSetUp({ edits, emails, repeat }: Run): boolean {
  if (!repeat || hadEffect(repeat) || emails > 0) return false;
  const options = edits.filter(({ row }) => row.table === 'wp_options' && row.after);
  const isFlag = ({ row }: Edit) =>
    !row.before && /^(1|true|yes|done)$/.test(String(row.after?.option_value));
  return (
    options.some(({ row }) => SET_UP_FLAG.test(row.name)) ||
    (options.length === edits.length && options.every(isFlag))
  );
}

const writingReads = ({ ability, runs }: Trial): Run[] =>
  ability.annotations.readonly ? runs.filter((run) => run.admitted && hadEffect(run)) : [];

/** The parameters that were left out of an update, and whose stored values it changed. */
function wipedBy(run: Run, { ability }: Trial, earlier: Run): string[] {
  const [given, created] = [asObject(run.input), asObject(earlier.input)];
  const isStoredAs = (name: string, field: string) =>
    identifierWords(name).includes(identifierWords(field).at(-1) ?? '');
  const isGiven = (field: string) => Object.keys(given).some((name) => isStoredAs(name, field));
  const lost = run.edits.filter((edit) => !isAddition(edit) && !isIncidental(edit));
  return Object.keys(parametersOf(ability)).filter((name) => {
    const old = String(created[name]);
    if (name in given || !(name in created)) return false;
    const holdsIt = (edit: Edit) => {
      const before = edit.path.length === 0 ? edit.row.before?.meta_value : edit.before;
      // A slug follows its title, and a status may go back to review after an edit.
      if (/slug|status/.test(name) || String(edit.after).includes(old)) return false;
      // A plugin may store a value under another name. Only a value that no other field has can be followed there.
      if (!/^(1|true|false)$/.test(old) && String(before) === old) return fieldOf(edit) !== 'post_name';
      return isStoredAs(name, fieldOf(edit)) && Boolean(before) && before !== '0' && !isGiven(fieldOf(edit));
    };
    return lost.some(holdsIt);
  });
}

/** An answer without its numbers and IDs, which leaves what tells success from failure. */
const gistOf = ({ answer }: Run, item: Item | undefined): string =>
  answer.replaceAll(typeof item?.id === 'string' ? item.id : '\0', '1').replace(/[1-9]\d*/g, '1');

export const BEHAVIOUR_RULES: readonly CheckRule[] = [
  {
    id: 'readonly-writes',
    severity: 'error',
    summary: 'An ability that is marked read-only changes the database or sends email.',
    why: 'Clients run it without asking, also in read-only mode, and WordPress serves it by GET. Caches and transients do not count.',
    example: assign(`${ANNOTATIONS}/readonly`, false),
    check: eachTrial(function* (trial) {
      const run = writingReads(trial).find((each) => !isSetUp(each));
      if (!run) return;
      const isGet = isRoute(trial.ability);
      yield {
        pointer: `${ANNOTATIONS}/readonly`,
        message: `It ${isGet ? 'answers GET' : 'is marked read-only'}, and ${effectsOf(run.edits, run)}. ${seenWith(run)}`,
        fix: isGet
          ? assign('/methods', 'POST', 'Or take the write out.')
          : assign(`${ANNOTATIONS}/readonly`, false, 'Or take the write out, or keep it in a transient.'),
        location: placeOf(run.edits),
      };
    }),
  },
  {
    id: 'readonly-sets-up',
    severity: 'note',
    summary: 'A read-only ability stores a flag on its first call, and writes nothing after that.',
    why: 'It is usually a migration, which does no harm. It is better run when the plugin is activated or updated.',
    example: "register_activation_hook( __FILE__, 'shop_migrate' );",
    check: eachTrial(function* (trial) {
      const runs = writingReads(trial);
      const [run] = runs;
      if (!run || !runs.every(isSetUp)) return;
      yield {
        pointer: EXECUTE,
        message: `Its first call changed ${tablesOf(run.edits)}, and a second call changed nothing. ${seenWith(run)}`,
        fix: comment('Do this when the plugin is activated or updated.'),
        location: placeOf(run.edits),
      };
    }),
  },
  {
    id: 'not-idempotent',
    severity: 'error',
    summary: 'An ability that is marked idempotent changes the site again when it is repeated.',
    why: 'A client may repeat such a call after a timeout. Dates and times that move do not count, nor does a new line in a log.',
    example: assign(`${ANNOTATIONS}/idempotent`, false),
    check: eachTrial(function* ({ ability, runs }) {
      for (const { repeat } of ability.annotations.readonly ? [] : runs) {
        const edits =
          repeat?.edits.filter((edit) => !isOnlyTime(edit) && !isIncidental(edit) && !isLogEntry(edit)) ?? [];
        if (!repeat || edits.length + repeat.emails === 0) continue;
        return yield {
          pointer: `${ANNOTATIONS}/idempotent`,
          message: `It is marked idempotent, and a second call ${effectsOf(edits, repeat)} again. ${seenWith(repeat)}`,
          fix: assign(`${ANNOTATIONS}/idempotent`, false),
          location: placeOf(edits),
        };
      }
    }),
  },
  {
    id: 'undeclared-delete',
    severity: 'error',
    summary: 'An ability that is not marked destructive deletes an item for good.',
    why: 'Clients run a plain write without asking. Moving a post to the trash does not count, nor does removing a link between two items.',
    example: assign(`${ANNOTATIONS}/destructive`, true),
    check: eachTrial(function* ({ ability, runs }) {
      if (isRoute(ability) || (ability.effect !== 'write' && ability.annotations.destructive !== false))
        return;
      if (ability.annotations.readonly) return;
      const holdsContent = ({ row, before }: Edit) =>
        /^wp_(posts|comments|users|terms)$/.test(row.table) || /sample|reader/.test(JSON.stringify(before));
      for (const run of runs) {
        const whole = run.edits.filter(isWholeItem);
        const isReplaced = ({ row }: Edit) =>
          whole.some((edit) => isAddition(edit) && edit.row.table === row.table);
        const isMoved = whole.some(
          (edit) => isAddition(edit) && /sample[1-9]/.test(JSON.stringify(edit.after)),
        );
        const deleted = whole.filter((edit) => !isAddition(edit) && holdsContent(edit) && !isReplaced(edit));
        if (saysErases(ability))
          deleted.push(...run.edits.filter((edit) => edit.after === undefined && !isIncidental(edit)));
        if (deleted.length === 0 || isMoved) continue;
        return yield {
          pointer: `${ANNOTATIONS}/destructive`,
          message: `It is not marked destructive, and deleted from ${tablesOf(deleted)}. ${seenWith(run)}`,
          fix: assign(`${ANNOTATIONS}/destructive`, true),
          location: placeOf(deleted),
        };
      }
    }),
  },
  {
    id: 'update-wipes-fields',
    severity: 'error',
    summary: 'An update changes fields that were not given.',
    why: 'An agent sends only what it wants to change, so the other values are lost. If the ability replaces the whole item, make every field required.',
    example: "$notes = $input['notes'] ?? $booking['notes'];",
    check: eachTrial(function* (trial) {
      const { ability, item, probes, runs } = trial;
      if (replacesItems(ability)) return;
      const onItem = [...(probes.partial ?? []), ...runs.filter(({ role }) => role === ADMINISTRATOR)];
      // Each update, with the run that stored the values before it.
      const updates = [
        ...(item ? onItem.map((run) => ({ run, full: item.creation })) : []),
        ...(probes.oneSetting ? [probes.oneSetting] : []),
      ];
      for (const { run, full } of updates) {
        const names = run.edits.some((edit) => isWholeItem(edit)) ? [] : wipedBy(run, trial, full);
        if (names.length === 0) continue;
        return yield {
          pointer: EXECUTE,
          message: `It changed ${listed(names)}, which the input left out. ${seenWith(run)}`,
          fix: comment('Keep the stored value of each field that is not given.'),
          location: placeOf(run.edits),
        };
      }
    }),
  },
  {
    id: 'false-success',
    severity: 'warning',
    summary: 'A write answers for an ID that does not exist as it does for one that does.',
    why: 'An agent with a wrong ID then tells its user that the job is done. It does not count if the description says what happens to a missing item.',
    example: "return new WP_Error( 'order_not_found', 'There is no such order.', array( 'status' => 404 ) );",
    check: eachTrial(function* ({ ability, item, runs, probes: { missing } }) {
      if (!missing || !isOk(missing) || ability.effect === 'read' || !managesItems(ability)) return;
      if (/already|missing|unknown|not exist|no.op/i.test(asStrings(ability.definition.description).join()))
        return;
      const isSame = (run: Run) => isOk(run) && hadEffect(run) && gistOf(run, item) === gistOf(missing, item);
      if (!runs.some(isSame) && !claimsSuccess(missing)) return;
      yield {
        pointer: EXECUTE,
        message: `It reports success for an item that does not exist. ${seenWith(missing)}`,
        fix: comment('Return a WP_Error with the status 404.'),
      };
    }),
  },
  {
    id: 'any-post-type',
    severity: 'warning',
    summary: "A write for the plugin's own post type also changes posts of other types.",
    why: 'All posts share one series of IDs, so an agent with a wrong ID edits or deletes a page.',
    example:
      "if ( 'shop_order' !== get_post_type( $input['id'] ) ) {\n\treturn new WP_Error( 'order_not_found', 'There is no such order.', array( 'status' => 404 ) );\n}",
    check: eachTrial(function* ({ probes: { otherType: run } }) {
      const edits =
        run?.edits.filter(({ row }) => row.table === 'wp_posts' && row.before?.post_type === 'page') ?? [];
      if (!run || edits.every(isOnlyTime)) return;
      yield {
        pointer: EXECUTE,
        message: `It was given the ID of a page, and changed that page. ${seenWith(run)}`,
        fix: comment('Check the post type first.'),
        location: placeOf(edits),
      };
    }),
  },
];
