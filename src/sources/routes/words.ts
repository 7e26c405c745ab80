import pluralize from 'pluralize';

const setOf = (list: string): ReadonlySet<string> => new Set(list.trim().split(/\s+/));

/** Verbs that change something, or make something happen. */
const VERBS = setOf(`
  accept activate add apply approve assign attach authenticate authorize ban bust cancel change charge claim clean cleanup
  clear clone close complete confirm connect convert copy create deactivate decline delete deploy destroy detach disable
  discard disconnect dismiss do drop duplicate edit empty enable enroll erase exec execute finish fix flush generate hide
  init initialize insert
  install invalidate invite kill lock login logout mark merge migrate modify move notify optimize pause prepare
  prune publish purge push rebuild recalculate reconnect regenerate register reindex reject remove rename renew reorder repair
  replace resend reset restart restore resume retry revert revoke rollback rotate run save send set start stop submit
  subscribe suspend switch toggle track trash trigger truncate unblock undo unhide uninstall unlink unlock unpublish unregister
  unsubscribe untrack untrash upgrade void wipe`);
/** Verbs that are also the name of what they make, so that `backup/status` does nothing. */
const NOUN_VERBS = setOf('backup capture import preload process refresh refund scan sync test update upload');
const REPORTS = setOf('count history info list log logs progress result results settings state stats status');
const READING_VERBS = setOf(`
  check count download export fetch find get list load lookup preview read search show suggest validate verify`);
/** Resources whose items are things to run, and not records. */
const RUNNABLE = /^(action|command|job|migration|operation|tool)s?$/;
/** Plurals that name one record. */
const SINGLE_RECORDS = setOf('config configuration details options preferences profile setting settings');
const UNCOUNTED = setOf('data media meta analytics stats statistics');

/** The last word of a path that names an action. */
export function actionIn(words: readonly string[], reads: boolean): string | undefined {
  const reports = reads && REPORTS.has(words.at(-1) ?? '');
  return words.findLast((word) => VERBS.has(word) || (NOUN_VERBS.has(word) && !reports));
}

export const isReadingVerb = (word: string): boolean => READING_VERBS.has(word);
export const isRunnable = (word: string): boolean => RUNNABLE.test(word);
export const isSingleRecord = (word: string): boolean => SINGLE_RECORDS.has(word);
export const isPlural = (word: string): boolean => singular(word) !== word && !isSingleRecord(word);
export const singular = (word: string): string => (UNCOUNTED.has(word) ? word : pluralize.singular(word));
export const plural = (word: string): string => (UNCOUNTED.has(word) ? word : pluralize.plural(word));
