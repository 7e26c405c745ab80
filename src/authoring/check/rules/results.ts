import { isContainer, parseJson } from '../../../schema/json.js';
import { asObject, valueAt } from '../../../util/json.js';
import { comment } from '../../lint/php.js';
import { listed, quoted } from '../../lint/wording.js';
import { claimsSuccess, fieldsShown, longestList, textsOf } from '../answers.js';
import { type Edit, fieldOf, isAddition, isCount, isIncidental, isOnlyTime, tablesOf } from '../edits.js';
import { parametersOf } from '../inputs.js';
import type { Item } from '../items.js';
import { ADMINISTRATOR, hadEffect, isOk, type Run } from '../model.js';
import { idParameterOf, MANY_ITEMS, PAGE_SIZE, pageSizeParameterOf } from '../probes.js';
import { leadsTo } from '../promises.js';
import { removesItems, updatesItems } from '../purpose.js';
import { isIdName } from '../references.js';
import { type CheckRule, EXECUTE, eachTrial, placeOf, seenWith } from './shared.js';

const holds = (value: unknown, text: string): boolean =>
  JSON.stringify(value ?? null)
    .toLowerCase()
    .includes(text);

const stores = ({ edits }: Run, text: string): boolean => edits.some(({ after }) => holds(after, text));

/** The fields that the item's create stored, and for which an update was given a new value that it stored nowhere. */
function unsavedBy(run: Run, item: Item): string[] {
  const given = asObject(run.input);
  const texts = textsOf(item).flatMap(([name, old]) => {
    const text = String(given[name]);
    return text.startsWith('sample0') && stores(item.creation, old) && !stores(run, text) ? name : [];
  });
  const [made, stored] = [asObject(item.creation.input), asObject(item.record?.after)];
  const numbers = Object.keys(given).filter(
    (name) =>
      typeof given[name] === 'number' &&
      !isIdName(name) &&
      given[name] !== made[name] &&
      Number(stored[name]) === made[name] &&
      !run.edits.some((edit) => fieldOf(edit) === name || isAddition(edit)),
  );
  return [...texts, ...numbers];
}

/** Whether an edit is inside the other item's record. One stored list may hold both items. */
function isPartOf(other: Item, { row, path }: Edit, subject: Item | undefined): boolean {
  const enclosing = path
    .map((_, end) => valueAt(row.before, path.slice(0, end + 1).join('.')))
    .filter(isContainer);
  const isIn = (item: Item | undefined, record: unknown) =>
    item !== undefined && textsOf(item).some(([, text]) => holds(record, text));
  const record = [row.before, ...enclosing].findLast((each) => isIn(other, each) || isIn(subject, each));
  return isIn(other, record) && !isIn(subject, record);
}

/** Calls that answer well and do something else than they were asked to. */
export const RESULT_RULES: readonly CheckRule[] = [
  {
    id: 'not-saved',
    severity: 'error',
    summary: 'An update or a delete answers with success, and does not store the change.',
    why: 'An agent then tells its user that the job is done. A field counts if the create of the same plugin stores it.',
    example: "$bookings[ $id ] = $booking;\nupdate_option( 'shop_bookings', $bookings );",
    check: eachTrial(function* ({ ability, item, runs, probes }) {
      const fix = comment('Store the change, and return a WP_Error if that fails.');
      const ignored = probes.switchedOff?.find((run) => isOk(run) && run.edits.every(isOnlyTime));
      if (ignored)
        return yield {
          pointer: EXECUTE,
          message: `It answered with success, and did not store false. ${seenWith(ignored)}`,
          fix,
        };
      if (!item?.record || runs.some(({ hosts, emails }) => hosts.length + emails > 0)) return;
      const done = runs.filter(
        (run) => run.role === ADMINISTRATOR && isOk(run) && idParameterOf(ability, run.input, item),
      );
      for (const run of updatesItems(ability) ? done : []) {
        const names = unsavedBy(run, item);
        const message = `It answered with success, and did not store ${listed(names)}. ${seenWith(run)}`;
        if (names.length > 0) return yield { pointer: EXECUTE, message, fix };
      }
      const staysDraft = ({ row }: Edit) =>
        row.before && /^(draft|pending)$/.test(String(row.after?.post_status));
      const unpublished =
        leadsTo(ability, 'publish') && done.every(({ edits }) => edits.some(staysDraft)) && done[0];
      if (unpublished)
        return yield {
          pointer: EXECUTE,
          message: `It answered with success, and the post is still not published. ${seenWith(unpublished)}`,
          fix,
        };
      const run = removesItems(ability) && !runs.some(hadEffect) && done.find(claimsSuccess);
      if (run)
        yield { pointer: EXECUTE, message: `It reports success, and changed nothing. ${seenWith(run)}`, fix };
    }),
  },
  {
    id: 'changes-other-items',
    severity: 'error',
    summary: 'A write for one item changes or overwrites another.',
    why: "Its statement lacks the item's ID, or a create makes its ID by counting the items, which repeats an ID after a delete. Positions and other numbers that move do not count.",
    example: "$wpdb->update( $table, $changes, array( 'id' => $input['id'] ) );",
    check: eachTrial(function* ({ item, probes: { neighbour } }) {
      const edits = neighbour?.run.edits.filter(
        (edit) =>
          !(isAddition(edit) || isIncidental(edit) || isCount(edit) || isOnlyTime(edit)) &&
          isPartOf(neighbour.item, edit, item),
      );
      if (!neighbour || !edits?.length) return;
      yield {
        pointer: EXECUTE,
        message: `It changed item ${neighbour.item.id} in ${tablesOf(edits)}, which the input does not name. ${seenWith(neighbour.run)}`,
        fix: comment('Change only the item that was named, and never give an ID twice.'),
        location: placeOf(edits),
      };
    }),
  },
  {
    id: 'ignored-filter',
    severity: 'warning',
    summary: 'A list returns an item that its search or filter should leave out.',
    why: 'An agent takes each item for a match, and may change or delete it.',
    example: "$query['s'] = $input['search'] ?? '';",
    check: eachTrial(function* ({ item, probes: { filtered = [] } }) {
      const found = filtered.find(
        ({ run, parameter }) =>
          parameter !== 'page' && item && isOk(run) && fieldsShown(item, run).length > 0,
      );
      if (!found) return;
      const message = `It returned an item that does not fit ${quoted(found.parameter)}. ${seenWith(found.run)}`;
      yield { pointer: EXECUTE, message, fix: comment('Pass the filter on to the query.') };
    }),
  },
  {
    id: 'ignored-limit',
    severity: 'warning',
    summary: 'A list returns every item, whatever page size is asked for.',
    why: 'On a site with real data the result is too large for an agent, who has no way to ask for less.',
    example: "$query['posts_per_page'] = min( $input['per_page'] ?? 20, 100 );",
    check: eachTrial(function* ({ ability, probes: { crowded: run } }) {
      const length = run ? longestList(parseJson(run.answer)) : 0;
      if (!run || !pageSizeParameterOf(ability) || length < MANY_ITEMS) return;
      const message = `It was asked for ${PAGE_SIZE} items, and returned ${length}. ${seenWith(run)}`;
      yield { pointer: EXECUTE, message, fix: comment('Pass the page size on to the query.') };
    }),
  },
  {
    id: 'wrong-page',
    severity: 'warning',
    summary: 'The first page of a list is skipped, or the second page repeats it.',
    why: 'An agent that reads every page then misses items.',
    example: '$offset = ( $page - 1 ) * $per_page;',
    check: eachTrial(function* ({ ability, item, runs, probes: { crowded, nextPage, filtered = [] } }) {
      const fix = comment('Start at ( $page - 1 ) * $per_page.');
      if (
        nextPage &&
        isOk(nextPage) &&
        /"id":/i.test(nextPage.answer) &&
        listIn(nextPage) === listIn(crowded)
      )
        return yield { pointer: EXECUTE, message: `Page 2 repeats page 1. ${seenWith(nextPage)}`, fix };
      const skipped =
        runs.find((run) => {
          if (run.role !== ADMINISTRATOR || (asObject(run.input).page ?? 1) !== 1 || listIn(run) !== '[]')
            return false;
          const hasCopies =
            item?.isUnpublished === false &&
            run === runs[0] &&
            crowded &&
            fieldsShown(item, crowded).length > 0;
          return hasCopies || Number(asObject(parseJson(run.answer)).total) > 0;
        }) ?? filtered.find(({ run, parameter }) => parameter === 'page' && listIn(run) === '[]')?.run;
      if (skipped && 'page' in parametersOf(ability))
        yield {
          pointer: EXECUTE,
          message: `Page 1 is empty, though there are items. ${seenWith(skipped)}`,
          fix,
        };
    }),
  },
];

/** The items of a list's answer, as JSON. */
function listIn(run: Run | undefined): string | undefined {
  const answer = parseJson(run?.answer ?? '');
  const lists = [answer, ...Object.values(asObject(answer))].filter(Array.isArray);
  return JSON.stringify(lists.toSorted((a, b) => b.length - a.length)[0]);
}
