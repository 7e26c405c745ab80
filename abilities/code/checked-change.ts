import type { RestClient } from '../../src/site/rest.js';
import { type AdapterError, asAdapterError, isSiteFailing, SiteError } from '../../src/util/errors.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { Saved, StoredRecord } from '../../src/writes/record-type.js';
import { SettledError } from '../../src/writes/settle.js';
import { hasCompanion } from '../support/companion.js';
import { refusal } from '../support/refusal.js';
import { hasCode } from '../support/rest.js';
import { Guard, type GuardFacts, type GuardTarget } from './guard.js';
import {
  type Answer,
  askPages,
  describeBreakage,
  newCheckId,
  pagesToCheck,
  withErrors,
  works,
} from './page-checks.js';
import { CODE_FEATURE } from './site.js';

const DO_NOT_REPEAT = 'Do not repeat it. Tell the user, who can pass the error on to its author.';

/** A change after which the site runs other code: an update, its undo, or an activation. */
export interface CodeChange<Details> {
  readonly target: GuardTarget;
  /** The subject of a sentence, such as `Activating "Akismet"`. */
  readonly description: string;
  /** Whole sentences on the state of the site after the change has been taken back. */
  readonly whenTakenBack: string;
  apply(rest: RestClient): Promise<unknown>;
  read(): Promise<StoredRecord<Details> | undefined>;
  isApplied(record: StoredRecord): boolean;
  /** Takes it back through the REST API. A change that has this is also made where no guard can be written. */
  takeBackUnguarded?(rest: RestClient): Promise<unknown>;
}

/** Notes how the site's pages answer, makes the change, and takes it back if a page that worked no longer does. */
export async function changeAndCheck<Details>(
  change: CodeChange<Details>,
  context: AbilityContext,
): Promise<Saved<Details>> {
  if (!hasCompanion(context, CODE_FEATURE)) return withoutGuard(change, context);
  const guard = new Guard(context.rest);
  let facts: GuardFacts;
  try {
    facts = await guard.write(change.target);
  } catch (error) {
    if (change.takeBackUnguarded && hasCode(error, /^guard_not_written$/))
      return withoutGuard(change, context);
    // If only the answer was lost, the guard would hold up the next update.
    if (isSiteFailing(error)) await guard.send('restore').catch(() => {});
    throw notStarted(error);
  }
  return underGuard(change, guard, facts, context);
}

async function underGuard<Details>(
  change: CodeChange<Details>,
  guard: Guard,
  facts: GuardFacts,
  context: AbilityContext,
): Promise<Saved<Details>> {
  const pages = await pagesToCheck(context, facts);
  const answers = await askPages(pages, context, guard);
  // This also proves that we can reach the guard, before anything depends on it.
  const ready = await guard.send('status').catch((error) => Promise.reject(notStarted(error)));
  if (!ready) throw refusal('guard_not_written', 'The site wrote the guard, but the guard does not answer');
  const before = withErrors(answers, ready.errors);

  const lost = (error: unknown): never => {
    const { code, message } = asAdapterError(error);
    throw new SettledError(
      'unknown',
      code,
      `${change.description} was started, and its end is not known: ${message} Unless the site got our confirmation, it goes back by itself with its first request after ${facts.seconds} seconds.`,
      'Wait two minutes, then read the version and the status before you try again.',
    );
  };
  const check = newCheckId();
  const error = await errorOf(change.apply(guard.applying(check)));
  // An answer can be lost although the work is done, so after an error the guard is asked how far the request got.
  const progress = error && (await guard.send('status').catch(lost));
  if (error && (!progress?.applied || hasCrashed(error))) {
    await guard.send('restore').catch(lost);
    const phpError = progress?.errors[check];
    const ending =
      progress?.applied || phpError
        ? change.whenTakenBack
        : 'The site has the version and the status that it had before.';
    throw new SettledError(
      'failed',
      phpError ? 'site_broken' : error.code,
      `${change.description} failed: ${phpError ? `PHP error: ${phpError}.` : error.message} ${ending}`,
      phpError ? DO_NOT_REPEAT : error.hint,
    );
  }

  const after = await askPages(pages, context, guard);
  const status = await guard.send('status').catch(lost);
  const breakage = describeBreakage(before, withErrors(after, status?.errors));
  await guard.send(breakage ? 'restore' : 'confirm').catch(lost);
  // The guard may have run out of time and restored by itself, so only a read tells which version stayed.
  const record = await change.read().catch(lost);
  if (record && change.isApplied(record) && !breakage)
    return { after: record, notes: notesOn(before, error) };
  if (!record || change.isApplied(record)) throw stillApplied(change, breakage);
  if (breakage) throw await tookBack(change, breakage, before, context);
  throw new SettledError(
    'failed',
    'check_timed_out',
    `${change.description} could not be confirmed within ${facts.seconds} seconds. ${change.whenTakenBack}`,
  );
}

/** Only the REST API can take the change back here, so this fails if the new code breaks that too. */
async function withoutGuard<Details>(
  change: CodeChange<Details>,
  context: AbilityContext,
): Promise<Saved<Details>> {
  const pages = await pagesToCheck(context);
  const before = await askPages(pages, context);
  const error = await errorOf(change.apply(context.rest));
  if (error instanceof SiteError && error.isBeforeDispatch) throw error;
  const breakage = describeBreakage(before, await askPages(pages, context));
  if (!breakage) {
    // The write path reads the record after an error, and says what happened.
    if (error) throw error;
    const after = await change.read();
    return { after, notes: notesOn(before) };
  }
  const rest: RestClient = { request: (request) => context.rest.request({ ...request, endsWrite: true }) };
  await change.takeBackUnguarded?.(rest).catch(() => {});
  const record = await change.read().catch(() => undefined);
  if (!record || change.isApplied(record)) throw stillApplied(change, breakage);
  throw await tookBack(change, breakage, before, context);
}

const errorOf = (work: Promise<unknown>): Promise<AdapterError | undefined> =>
  work.then(() => undefined, asAdapterError);

const hasCrashed = (error: AdapterError): boolean => error instanceof SiteError && error.fault === 'crashed';

function notStarted(cause: unknown): SettledError {
  const { code, message, hint } = asAdapterError(cause);
  return new SettledError('failed', code, `${message} Nothing was changed.`, hint);
}

/** Checks once more, since old files may not work with a database that the new ones have migrated. */
async function tookBack(
  { description, whenTakenBack }: CodeChange<unknown>,
  breakage: string,
  before: readonly Answer[],
  context: AbilityContext,
): Promise<SettledError> {
  const pages = before.map(({ page }) => page);
  const remaining = describeBreakage(before, await askPages(pages, context));
  const state = remaining
    ? `Even so, this still fails: ${remaining}.`
    : 'The pages that worked before work again.';
  const hint = remaining ? 'Tell the user at once. The site may need its database restored.' : DO_NOT_REPEAT;
  return new SettledError(
    'failed',
    'site_broken',
    `${description} broke ${breakage}. ${whenTakenBack} ${state}`,
    hint,
  );
}

function stillApplied({ description, target }: CodeChange<unknown>, breakage = 'the site'): SettledError {
  return new SettledError(
    'unknown',
    'site_broken',
    `${description} broke ${breakage}, and it could not be taken back.`,
    `Tell the user at once. They can use the recovery link that WordPress mails to the administrator, or rename wp-content/${target.type}s/${target.id.split('/')[0]}.`,
  );
}

function notesOn(before: readonly Answer[], error?: AdapterError): string[] {
  const unchecked = before.filter(
    (answer) => !works(answer) || (Number(answer.status) >= 400 && !answer.page.mayBeHidden),
  );
  const names = unchecked.map(({ page }) => page.name).join(', ');
  return [
    ...(error ? [`It was carried out, although the call ended in an error: ${error.message}`] : []),
    ...(names
      ? [`These did not answer properly before the change either, so they prove nothing: ${names}.`]
      : []),
    "The check did not see wp-admin's signed-in screens, or code that is not active.",
  ];
}
