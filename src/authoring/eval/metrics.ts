/** What a search gave for one task. */
export interface Outcome {
  /** The names that would be right. Empty when nothing answers the task. */
  readonly relevant: readonly string[];
  /** The names found, best first. */
  readonly found: readonly string[];
  readonly noMatch: boolean;
}

/** Rates are in percent, and `undefined` where no task counts towards them. */
export interface SearchMetrics {
  readonly answerable: number;
  readonly unanswerable: number;
  readonly hitAt1: number | undefined;
  readonly hitAt5: number | undefined;
  readonly mrr: number | undefined;
  /** Of the tasks without an answer, those that search said so of. */
  readonly noMatchRate: number | undefined;
  /** Of the tasks with an answer, those that search gave up on. */
  readonly falseNoMatchRate: number | undefined;
}

/** The place of the first right answer, from 1. A search that says "no match" has found nothing. */
export function rankOf({ relevant, found, noMatch }: Outcome): number | undefined {
  const at = noMatch ? -1 : found.findIndex((name) => relevant.includes(name));
  return at < 0 ? undefined : at + 1;
}

export function searchMetrics(outcomes: readonly Outcome[]): SearchMetrics {
  const answerable = outcomes.filter(({ relevant }) => relevant.length > 0);
  const unanswerable = outcomes.filter(({ relevant }) => relevant.length === 0);
  const ranks = answerable.map((outcome) => rankOf(outcome) ?? Number.POSITIVE_INFINITY);
  return {
    answerable: answerable.length,
    unanswerable: unanswerable.length,
    hitAt1: percent(ranks.map((rank) => rank <= 1)),
    hitAt5: percent(ranks.map((rank) => rank <= 5)),
    mrr: mean(ranks.map((rank) => 1 / rank)),
    noMatchRate: percent(unanswerable.map(({ noMatch }) => noMatch)),
    falseNoMatchRate: percent(answerable.map(({ noMatch }) => noMatch)),
  };
}

export function mean(values: readonly number[]): number | undefined {
  return values.length > 0 ? values.reduce((sum, value) => sum + value) / values.length : undefined;
}

export function percent(verdicts: readonly boolean[]): number | undefined {
  return mean(verdicts.map((verdict) => (verdict ? 100 : 0)));
}
