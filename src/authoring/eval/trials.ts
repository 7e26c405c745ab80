import { Connection } from '../../surfaces/connection.js';
import type { SurfaceName } from '../../surfaces/registry.js';
import type { SurfaceSession } from '../../surfaces/session.js';
import { AdapterError } from '../../util/errors.js';
import { type Conversation, type ConversationOptions, converse } from './conversation.js';
import { type Grade, grade } from './grade.js';
import { mean, percent } from './metrics.js';
import { Stage } from './stage.js';
import type { Task } from './task.js';

/** One task as a model did it. */
export interface Trial extends Conversation, Grade {
  readonly abilities: readonly string[];
}

export interface TrialOptions extends ConversationOptions {
  readonly surface: SurfaceName;
  readonly sendWrites?: boolean | undefined;
  onTrial?(done: number): void;
}

export interface TrialMetrics {
  /** In percent of all tasks. */
  readonly toolCorrectness: number | undefined;
  /** In percent, over the tasks in which a right ability was called. */
  readonly parameterAccuracy: number | undefined;
  readonly callsPerSession: number | undefined;
  readonly tokensPerSession: number | undefined;
}

/** Has a model do each task in a conversation of its own. */
export async function runTrials(
  session: SurfaceSession,
  tasks: readonly Task[],
  options: TrialOptions,
): Promise<Trial[]> {
  const stage = new Stage(session, options.sendWrites);
  const trials: Trial[] = [];
  for (const task of tasks) {
    const { session: own, calls } = stage.nextTask();
    const conversation = await converse(await Connection.open(own, options.surface), task.query, options);
    // A later failure spoils only its own task, so that what has been paid for is kept.
    if (conversation.failure && trials.length === 0 && conversation.tools.length === 0)
      throw new AdapterError('model_unavailable', `The model did not answer: ${conversation.failure}.`, {
        hint: 'Check --model-url, --model-name and WP_ABILITIES_MODEL_KEY, and that the model takes tools.',
      });
    trials.push({
      ...conversation,
      ...grade(task, calls),
      abilities: calls.called.map(({ name }) => name),
    });
    options.onTrial?.(trials.length);
  }
  return trials;
}

export function trialMetrics(trials: readonly Trial[]): TrialMetrics {
  return {
    toolCorrectness: percent(trials.map(({ rightTool, failure }) => rightTool && !failure)),
    parameterAccuracy: mean(
      trials.flatMap(({ parameters: share }) => (share === undefined ? [] : 100 * share)),
    ),
    callsPerSession: mean(trials.map(({ tools }) => tools.length)),
    tokensPerSession: mean(trials.map(({ tokens }) => tokens)),
  };
}
