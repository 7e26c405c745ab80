import type { View } from '../../policy/view.js';
import { loadTokenCounter, toModelText } from '../../results/tokens.js';
import { Connection } from '../../surfaces/connection.js';
import type { SurfaceSession } from '../../surfaces/session.js';
import { asAdapterError } from '../../util/errors.js';
import { groupBy } from '../../util/group-by.js';
import { mean, rankOf, type SearchMetrics, searchMetrics } from './metrics.js';
import { type Search, searchFor } from './searches.js';
import type { Task } from './task.js';
import { runTrials, type Trial, type TrialMetrics, type TrialOptions, trialMetrics } from './trials.js';

const HITS_KEPT = 5;

export interface EvalOptions {
  /** A model that drives the tools. Without one, only search is measured. */
  readonly model?: Omit<TrialOptions, 'countTokens' | 'signal'> | undefined;
  readonly signal?: AbortSignal | undefined;
}

export interface Figures extends SearchMetrics, Partial<TrialMetrics> {
  /** The instructions and tools of the `search` surface, and one search's answer. */
  readonly tokensPerTask: number | undefined;
}

export interface TaskResult extends Pick<Task, 'query' | 'relevant' | 'style'> {
  /** From 1. Null if search offered no right ability. */
  readonly rank: number | null;
  readonly found: readonly string[];
  readonly noMatch: boolean;
  readonly trial?: Trial | undefined;
}

export interface EvalReport {
  readonly version: 1;
  readonly abilities: number;
  readonly figures: Figures;
  readonly styles: Readonly<Record<string, Figures>>;
  readonly tasks: readonly TaskResult[];
  /** What makes the figures mean less, such as an expected ability that is hidden. */
  readonly warnings: readonly string[];
}

interface Run {
  readonly task: Task;
  readonly search: Search;
  readonly trial?: Trial | undefined;
}

/** Measures how well a session's abilities are found for some tasks and, given a model, how well they are used. */
export async function evaluate(
  session: SurfaceSession,
  written: readonly Task[],
  { model, signal }: EvalOptions = {},
): Promise<EvalReport> {
  const site = session.site();
  const view = session.viewOf(site, await site.catalog.read('reloaded'));
  const warnings = new Set<string>();
  const tasks = written.map((task) => ({
    ...task,
    relevant: task.relevant.map((name) => resolveName(view, name, warnings)),
  }));
  const [countTokens, connection] = await Promise.all([
    loadTokenCounter(),
    Connection.open(session, 'search'),
    session.services.search.ready(view.snapshot.abilities),
  ]);
  const connectTokens = countTokens(connection.instructions + toModelText(await connection.listTools()));

  // Searches come first, since a model's calls would change their ranking.
  const searched: Run[] = [];
  for (const task of tasks)
    searched.push({ task, search: await searchFor(session, task, countTokens, signal) });
  for (const note of searched.flatMap(({ search }) => search.notes)) warnings.add(note);
  const trials = model && (await runTrials(session, tasks, { ...model, countTokens, signal }));
  const runs = searched.map((run, at) => ({ ...run, trial: trials?.[at] }));

  const figuresOf = (some: readonly Run[]): Figures => ({
    ...searchMetrics(some.map(({ search }) => search)),
    tokensPerTask: mean(some.map(({ search }) => connectTokens + search.tokens)),
    ...(trials && trialMetrics(some.flatMap(({ trial }) => trial ?? []))),
  });
  const styles = groupBy(
    runs.filter(({ task }) => task.style),
    ({ task }) => String(task.style),
  );
  return {
    version: 1,
    abilities: view.abilities.length,
    figures: figuresOf(runs),
    styles: Object.fromEntries(styles.map((some) => [some[0].task.style, figuresOf(some)])),
    tasks: runs.map(resultOf),
    warnings: [...warnings],
  };
}

/** An ability that has gone or is hidden stays expected, so that losing it lowers the figures. */
function resolveName(view: View, name: string, warnings: Set<string>): string {
  const known = view.lookup(name);
  try {
    view.require(name);
  } catch (error) {
    const { message, hint = '' } = asAdapterError(error);
    warnings.add(hint.endsWith('?') ? `${message} ${hint}` : message);
  }
  return known?.name ?? name;
}

function resultOf({ task: { query, relevant, style }, search, trial }: Run): TaskResult {
  const { found, noMatch } = search;
  return {
    query,
    relevant,
    style,
    rank: rankOf(search) ?? null,
    found: found.slice(0, HITS_KEPT),
    noMatch,
    trial,
  };
}
