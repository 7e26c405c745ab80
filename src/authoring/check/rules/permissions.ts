import { asObject, valueAt } from '../../../util/json.js';
import { likelyMeant } from '../../../util/text.js';
import { assign, comment } from '../../lint/php.js';
import { quoted } from '../../lint/wording.js';
import { valuesGivenTo } from '../answers.js';
import { audienceOf, restrictedFieldOf } from '../audience.js';
import { APPROVED } from '../items.js';
import { ADMINISTRATOR, hadEffect, isOk, isUntrusted, type Run, type Trial } from '../model.js';
import { leadsTo } from '../promises.js';
import { approvesItems, saysOwnOnly, saysStaffOnly, singularWords } from '../purpose.js';
import {
  type CheckRule,
  EXECUTE,
  eachTrial,
  PERMISSION,
  requireCapability,
  seenWith,
  who,
} from './shared.js';

const withOwnRun = ({ runs, probes: { own } }: Trial): readonly Run[] => (own ? [...runs, own] : runs);

const runsThatWorked = (trial: Trial): Run[] =>
  withOwnRun(trial).filter((run) => isOk(run) && (trial.ability.effect === 'read' || hadEffect(run)));

/** No visitor or subscriber gets a result, also with an item of their own. */
const isClosedToAll = (trial: Trial): boolean =>
  withOwnRun(trial).every((run) => !isUntrusted(run.role) || !isOk(run));

const isSameKind = ({ item }: Trial, other: Trial): boolean =>
  item !== undefined && [other.ability, other.item?.creator].includes(item.creator);

/** Permission callbacks that differ from what the author has said. */
export const PERMISSION_RULES: readonly CheckRule[] = [
  {
    id: 'access-changed',
    severity: 'error',
    summary: 'Who gets in differs from the file of `--access`.',
    why: 'If the change is meant, write the file again with `--update-access` and commit it.',
    example: requireCapability('manage_options'),
    check: ({ accessDifferences }) =>
      accessDifferences.map(({ ability, message }) => [
        ability,
        {
          pointer: PERMISSION,
          message,
          fix: comment('Correct the permission callback, or run check with --update-access.'),
        },
      ]),
  },
  {
    id: 'open-to-more',
    severity: 'error',
    summary: 'A role gets in that the description leaves out.',
    why: 'WordPress enforces only the permission callback. These are read: "Administrators only", "For authors and above", "For its owner or an editor", "to any signed-in user" and "The cost is shown to managers only".',
    example: requireCapability('manage_options'),
    check: eachTrial(function* (trial) {
      const field = restrictedFieldOf(trial.ability);
      const shows = (run: Run) =>
        valuesGivenTo(run).some(({ keys }) => singularWords(`x/${keys.at(-1)}`).includes(field?.name ?? ''));
      const leak = trial.runs.findLast((run) => field?.others.includes(run.role) && isOk(run) && shows(run));
      if (leak)
        return yield {
          pointer: EXECUTE,
          message: `${who(leak)} got the ${field?.name}, which the description keeps from that role. ${seenWith(leak)}`,
          fix: comment('Leave it out of the result for those roles.'),
        };
      const audience = audienceOf(trial.ability);
      if (!audience) return;
      const { includesOwner, others, words } = audience;
      // Such a read may give each user only their own part, so it counts only where it names the administrator's item.
      const isOnOthersItem = (run: Run) => run !== trial.probes.own && trial.probes.missing !== undefined;
      const worked = runsThatWorked(trial).filter((run) => !includesOwner || isOnOthersItem(run));
      const [run] = others.flatMap((role) => worked.filter((each) => each.role === role));
      if (!run) return;
      const message = `${who(run)} got in, though the description says ${quoted(words)}. ${seenWith(run)}`;
      yield { pointer: PERMISSION, message, fix: requireCapability() };
    }),
  },
  {
    id: 'self-approval',
    severity: 'error',
    summary: 'A visitor or a subscriber can approve their own item.',
    why: 'Either the ability that approves checks only the owner, or a create or an update takes a status that is for staff to give.',
    example: "$status = current_user_can( 'manage_options' ) ? $input['status'] : 'pending';",
    check: eachTrial(function* (trial, { trials }) {
      const { ability, probes } = trial;
      const isForStaff = (state: string) =>
        trials.some(
          (other) => leadsTo(other.ability, state) && isClosedToAll(other) && isSameKind(other, trial),
        );
      const setsState = ({ input, edits }: Run) =>
        Object.entries(asObject(input)).some(
          ([name, value]) =>
            /(status|state)$/.test(name) &&
            APPROVED.test(String(value)) &&
            isForStaff(String(value)) &&
            edits.some(({ after }) => JSON.stringify(after)?.includes(`"${value}"`)),
        );
      const run = runsThatWorked(trial).find(
        (each) =>
          isUntrusted(each.role) &&
          (setsState(each) || (each === probes.own && approvesItems(ability) && !saysOwnOnly(ability))),
      );
      if (!run || saysStaffOnly(ability)) return;
      const message = `${who(run)} approved their own item. ${seenWith(run)}`;
      yield { pointer: PERMISSION, message, fix: comment('Let only staff set this status.') };
    }),
  },
  {
    id: 'no-permission-callback',
    severity: 'error',
    summary: 'A REST route has no permission callback.',
    why: "WordPress then lets everyone in. A public route says so with `'__return_true'`. This is checked only with `--routes`, where `$args` is an endpoint's array in `register_rest_route()`.",
    example: requireCapability('manage_options'),
    check: eachTrial(function* ({ runs }) {
      if (runs.some(({ unguarded }) => unguarded))
        yield {
          pointer: PERMISSION,
          message: 'The route has no permission callback, so everyone gets in.',
          fix: requireCapability(),
        };
    }),
  },
  {
    id: 'unknown-capability',
    severity: 'error',
    summary: 'The ability needs a capability that no role has.',
    why: 'In `meta.capability` it hides the ability from everyone, and in the permission callback it refuses everyone. It is usually misspelt, or never added to a role.',
    example: assign('/meta/capability', 'manage_options'),
    check: eachTrial(function* ({ ability, runs }, { capabilities, unheldCapabilities }) {
      const asked = runs.some(({ admitted }) => admitted)
        ? []
        : runs.filter(({ role }) => role === ADMINISTRATOR).flatMap((run) => run.missingCapabilities);
      for (const name of unheldCapabilities) {
        const meant = likelyMeant(name, capabilities);
        const message = `No role has the capability ${quoted(name)}${meant ? `; did you mean ${meant}?` : '.'}`;
        const declared = valueAt(ability.meta, 'capability');
        const corrected = [declared].flat().map((each) => (each === name ? (meant ?? '…') : each));
        if ([declared].flat().includes(name))
          yield {
            pointer: '/meta/capability',
            message,
            fix: assign('/meta/capability', Array.isArray(declared) ? corrected : corrected[0]),
          };
        if (asked.includes(name)) yield { pointer: PERMISSION, message, fix: requireCapability(meant) };
      }
    }),
  },
];
