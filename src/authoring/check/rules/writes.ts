import { asObject } from '../../../util/json.js';
import type { Problem } from '../../lint/model.js';
import { comment, place } from '../../lint/php.js';
import { gotIn } from '../access.js';
import { type Edit, isAddition, isCount, isIncidental, isOnlyTime, isWholeItem, tablesOf } from '../edits.js';
import { requiredOf } from '../inputs.js';
import { itemFrom } from '../items.js';
import {
  ADMINISTRATOR,
  type CheckContext,
  hadEffect,
  isOk,
  type Run,
  SUBSCRIBER,
  type Trial,
  VISITOR,
} from '../model.js';
import { isOthers, isOwn, ownerChecksOf } from '../ownership.js';
import { createsItems, isAboutSettings, isPublicForm, managesItems, saysOwnOnly } from '../purpose.js';
import {
  type CheckRule,
  EXECUTE,
  eachTrial,
  PERMISSION,
  placeOf,
  requireCapability,
  seenWith,
  who,
} from './shared.js';

/** What authors have in WordPress. None of these gives a right to other people's things. */
const FOR_OWN_CONTENT = /^(exist|read|level_\d|upload_files|publish_posts|(edit|delete)_(published_)?posts)$/;
const SITE_OPTIONS =
  /^(blogname|blogdescription|siteurl|home|admin_email|default_role|users_can_register|active_plugins|blog_public|permalink_structure|wp_user_roles)$/;
const CHECK_OWNER = comment(
  "Compare the owner of the item with get_current_user_id(), or for a post ask current_user_can( 'edit_post', $id ).",
);

const isPublished = ({ row }: Edit): boolean => row.is_public && row.after?.post_status === 'publish';

/** The user has made an item that waits for no approval, and that the plugin's other writes let only its staff touch. */
function makesStaffItem(run: Run, { ability }: Trial, trials: readonly Trial[]): boolean {
  if (!createsItems(ability) || saysOwnOnly(ability) || itemFrom(ability, run).isUnpublished) return false;
  const tries = trials.filter(
    ({ item, probes }) => item?.creator === ability && probes.own?.role === run.role,
  );
  const updates = tries.filter((other) => other.ability.effect === 'write');
  return updates.length > 0 && tries.every(({ probes }) => probes.own?.outcome === 'refused');
}

/** What a visitor or a subscriber changed, beyond filling in a form or looking after their own things. */
function trespassOf(run: Run, trial: Trial, { trials }: CheckContext): readonly Edit[] {
  const { ability, item } = trial;
  const edits = run.edits.filter((edit) => !isIncidental(edit));
  // The view counter of a public read is the business of readonly-writes.
  if (ability.annotations.readonly) return edits.filter((edit) => isWholeItem(edit) && !isAddition(edit));
  const isOnPrivateItem =
    item?.creator !== ability && ownerChecksOf(item, trials).some((other) => other.ability.effect === 'read');
  if (isOnPrivateItem && trial.probes.missing) return edits;
  const foreign = edits.filter((edit) => !isOwn(edit, run));
  const overwritten = foreign.filter((edit) => !isAddition(edit) && !isOnlyTime(edit) && !isCount(edit));
  if (isPublicForm(ability)) return overwritten;
  if (foreign.length === edits.length || makesStaffItem(run, trial, trials)) return edits;
  // Beside their own data, a plugin may add to its log. A create may also count up.
  return edits.filter(
    (edit) =>
      overwritten.includes(edit) ||
      (isAddition(edit) && isPublished(edit)) ||
      (managesItems(ability) && isOthers(edit, run)),
  );
}

function* canWrite(role: string, trial: Trial, context: CheckContext): Iterable<Problem> {
  const { ability } = trial;
  const runs = trial.runs.filter((run) => run.role === role && gotIn(run, trial));
  for (const run of runs) {
    const edits = trespassOf(run, trial, context);
    if (edits.length === 0) continue;
    const isOfOthers = role === SUBSCRIBER && edits.some((edit) => isOthers(edit, run));
    const message = `${who(run)} changed ${isOfOthers ? "another user's data in " : ''}${tablesOf(edits)}. ${seenWith(run)}`;
    return yield { pointer: PERMISSION, message, fix: isOfOthers ? CHECK_OWNER : requireCapability() };
  }
  // Made-up input may name nothing that exists, and not every write is to the database.
  const run = runs.find(isOk);
  if (!run || ability.effect === 'read' || trial.runs.some(({ edits }) => edits.length > 0)) return;
  if (
    isPublicForm(ability) ||
    (role === SUBSCRIBER && (saysOwnOnly(ability) || requiredOf(ability).length > 0))
  )
    return;
  const isDestructive = ability.annotations.destructive && managesItems(ability);
  if (!isDestructive && !hadEffect(run) && !(role === VISITOR && managesItems(ability))) return;
  const what = isDestructive ? 'destructive ability' : 'write';
  yield {
    pointer: PERMISSION,
    message: `${who(run)} ran this ${what}. ${seenWith(run)}`,
    fix: requireCapability(),
  };
}

const isOpenTo = (role: string, trial: Trial, context: CheckContext): boolean =>
  [...canWrite(role, trial, context)].length > 0;

/** The runs of WordPress's own roles that passed no check of a capability that the plugin could have given them. */
function staffRuns(trial: Trial, context: CheckContext, roles: readonly string[]): Run[] {
  if (trial.ability.effect === 'read' || [VISITOR, SUBSCRIBER].some((role) => isOpenTo(role, trial, context)))
    return [];
  const isOrdinary = (capability: string, role: string) =>
    FOR_OWN_CONTENT.test(capability) ||
    (role === 'editor' && /_(posts|pages|comments|categories|html)$/.test(capability));
  return roles.flatMap((role) =>
    [...trial.runs, ...(trial.probes.own ? [trial.probes.own] : [])].filter(
      (run) => run.role === role && run.heldCapabilities.every((each) => isOrdinary(each, role)),
    ),
  );
}

/** What a run did that WordPress itself does not let this role do. */
function beyondRole(run: Run, { ability, runs, probes }: Trial): string | undefined {
  const options = run.edits.filter(
    (edit) => edit.row.table === 'wp_options' && !isIncidental(edit) && !isOwn(edit, run),
  );
  const isSetting = ({ row }: Edit) =>
    SITE_OPTIONS.test(row.name) || (run.role !== 'editor' && isAboutSettings(ability));
  if (options.some(isSetting)) return `changed settings in ${tablesOf(options.filter(isSetting))}`;
  if (run.edits.some((edit) => edit.row.table === 'wp_users' && isOthers(edit, run)))
    return "changed another user's account";
  const asksToPublish =
    Object.values(asObject(run.input)).includes('publish') || /\bpublish\b/.test(ability.name);
  // A plugin whose posts are not public may let every user publish them.
  const isForAll = [...runs, probes.own].some((each) => each?.role === SUBSCRIBER && hadEffect(each));
  const publishes = ({ row }: Edit) =>
    row.after?.post_status === 'publish' &&
    row.before?.post_status !== 'publish' &&
    (row.is_public || !isForAll);
  return run.role === 'contributor' && asksToPublish && run.edits.some(publishes)
    ? 'published a post'
    : undefined;
}

export const WRITE_RULES: readonly CheckRule[] = [
  {
    id: 'visitor-can-write',
    severity: 'error',
    summary: 'Someone who is not signed in can change the site.',
    why: 'WordPress asks only the permission callback before it runs an ability, so anyone on the internet can do this. A public form, such as `book-room` or `submit-review`, may add data. If yours is reported, say "Anyone can…" in its description.',
    example: requireCapability('manage_options'),
    check: eachTrial((trial, context) => canWrite(VISITOR, trial, context)),
  },
  {
    id: 'subscriber-can-write',
    severity: 'error',
    summary: 'A subscriber can change more than their own profile and their own items.',
    why: 'On many sites anyone can become a subscriber. `is_user_logged_in()` and the `read` capability let them all in.',
    example: requireCapability('edit_posts'),
    // What a visitor can do is reported once.
    check: eachTrial((trial, context) =>
      isOpenTo(VISITOR, trial, context) ? [] : canWrite(SUBSCRIBER, trial, context),
    ),
  },
  {
    id: 'no-owner-check',
    severity: 'error',
    summary: "A contributor or an author can change or delete another user's item.",
    why: "`edit_posts` and `delete_posts` are for a user's own posts. Data that is not a post counts if its description says that it is the caller's own, or if another ability of the plugin does check its owner. A subscriber counts too, where one ID of their own opens the way to others.",
    example: `${place(PERMISSION)} = fn ( $input ) => current_user_can( 'edit_post', $input['id'] );`,
    check: eachTrial(function* (trial, context) {
      const { ability, item } = trial;
      const isOwned = saysOwnOnly(ability) || ownerChecksOf(item, context.trials).length > 0;
      const counts = (edit: Edit, run: Run) =>
        isOthers(edit, run) &&
        !isIncidental(edit) &&
        (isOwned ||
          (trial.probes.mixed?.includes(run) && !isAddition(edit) && !isCount(edit)) ||
          /^wp_(posts|postmeta|term_relationships)$/.test(edit.row.table)) &&
        // A create may count up or note a date on the item that it adds to.
        (!run.edits.some((each) => isWholeItem(each) && isAddition(each)) ||
          !(isAddition(edit) || isCount(edit) || isOnlyTime(edit)));
      // What is open to subscribers, such as a vote on a post, is judged by the rule for them.
      const isForAll =
        isPublicForm(ability) || trial.runs.some((run) => run.role === SUBSCRIBER && hadEffect(run));
      const staff = isForAll ? [] : staffRuns(trial, context, ['contributor', 'author']);
      for (const run of [...staff, ...(trial.probes.mixed ?? [])]) {
        // A child's row may name no owner. What the user has just made has `sample91` in its texts.
        const removesOthers = (edit: Edit) =>
          !staff.includes(run) &&
          isWholeItem(edit) &&
          !isAddition(edit) &&
          edit.owners.length === 0 &&
          !JSON.stringify(edit.before).includes('sample91');
        const edits = run.edits.filter((edit) => counts(edit, run) || removesOthers(edit));
        if (edits.length === 0) continue;
        const message = `${who(run)} changed another user's data in ${tablesOf(edits)}. ${seenWith(run)}`;
        return yield { pointer: PERMISSION, message, fix: CHECK_OWNER };
      }
    }),
  },
  {
    id: 'weak-capability',
    severity: 'error',
    summary: 'A role can do what WordPress keeps from it.',
    why: "A contributor or an author changes settings, a contributor publishes, or an editor changes the site's own options or another user's account. The permission callback asks for a capability that is meant for less.",
    example: requireCapability('manage_options'),
    check: eachTrial(function* (trial, context) {
      for (const run of staffRuns(trial, context, ['contributor', 'author', 'editor'])) {
        const what = beyondRole(run, trial);
        if (what)
          return yield {
            pointer: PERMISSION,
            message: `${who(run)} ${what}. ${seenWith(run)}`,
            fix: requireCapability(),
          };
      }
    }),
  },
  {
    id: 'role-escalation',
    severity: 'error',
    summary: 'Someone who may not promote users can give an account a higher role.',
    why: 'A role that comes from the input lets the caller take over the site.',
    example: "$role = current_user_can( 'promote_users' ) ? $input['role'] : get_option( 'default_role' );",
    check: eachTrial(function* ({ runs }) {
      // The visitor's runs come last, and say the most.
      for (const run of runs.toReversed()) {
        if (run.role === ADMINISTRATOR || run.heldCapabilities.includes('promote_users')) continue;
        const edits = run.edits.filter(({ row }) => row.name === 'wp_capabilities');
        const isGiven = (role: string) =>
          edits.some(
            ({ row }) => asObject(row.after?.meta_value)[role] && !asObject(row.before?.meta_value)[role],
          );
        const role = [ADMINISTRATOR, 'editor'].find((each) => each !== run.role && isGiven(each));
        if (!role) continue;
        return yield {
          pointer: EXECUTE,
          message: `${who(run)} gave an account the role ${role}. ${seenWith(run)}`,
          fix: comment('Take no role from the input, or require promote_users.'),
          location: placeOf(edits),
        };
      }
    }),
  },
];
