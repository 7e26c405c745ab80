import type { Adapter } from '../../adapter/adapter.js';
import { type EvalOptions, evaluate } from '../../authoring/eval/evaluate.js';
import { parseThresholds, shortfalls } from '../../authoring/eval/figures.js';
import { readTaskFile } from '../../authoring/eval/task-file.js';
import { formatEvalReport } from '../../authoring/eval/text.js';
import { requireEndpoint } from '../../search/index.js';
import { UsageError } from '../../util/errors.js';
import { plural } from '../../util/text.js';
import { jsonOutput, type SourceOptions, withAuthorSource } from '../author-source.js';
import type { CommandAction, CommandContext } from '../context.js';
import { countOption } from '../option-values.js';
import { styled } from '../terminal.js';

const DEFAULT_MAX_TURNS = 10;
/** A local model on a CPU can take minutes to read a long list of tools. */
const TURN_TIMEOUT_MS = 240_000;

interface Options extends SourceOptions {
  readonly threshold?: string;
  readonly modelUrl?: string;
  readonly modelName?: string;
  readonly maxTurns?: string;
  readonly sendWrites?: boolean;
}

export const evalCommand: CommandAction<Options> = async (context) => {
  const { args, options, flags, signal } = context;
  const [path = ''] = args;
  const modelFor = modelOptions(context);
  const thresholds = options.threshold === undefined ? [] : parseThresholds(options.threshold, !!modelFor);
  const { tasks, catalogs } = readTaskFile(path);
  const usesOwnCatalogs = catalogs.length > 0 && !flags.site && !flags.catalog && !options.plugin;
  const settings = usesOwnCatalogs ? { catalog: catalogs } : {};
  const open: typeof context.open = (more) => context.open({ ...more, settings });

  return withAuthorSource({ ...context, open }, async ({ adapter }) => {
    const report = await evaluate(adapter.session(), tasks, { model: modelFor?.(adapter), signal });
    const unanswered = report.tasks.filter(({ trial }) => trial?.failure).length;
    const failures = shortfalls(report.figures, thresholds);
    if (unanswered > 0) failures.push(`The model did not answer in ${plural(unanswered, 'task')}.`);
    return {
      output: options.json ? jsonOutput({ ...report, failures }) : [formatEvalReport(report)],
      warnings: [...report.warnings, ...failures],
      exitCode: failures.length > 0 ? 1 : 0,
    };
  });
};

/** Checks the flags at once, before a site is read or a plugin started. */
function modelOptions({
  options,
  terminal,
}: CommandContext<Options>): ((adapter: Adapter) => EvalOptions['model']) | undefined {
  const { modelUrl, modelName, sendWrites } = options;
  if (modelUrl === undefined) {
    if (!modelName && !sendWrites && !options.maxTurns) return undefined;
    throw new UsageError('--model-name, --max-turns and --send-writes need --model-url.');
  }
  const url = requireEndpoint('--model-url', modelUrl);
  if (!modelName)
    throw new UsageError('--model-url needs --model-name.', '--model is the embedding model of search.');
  const maxTurns = countOption('--max-turns', options.maxTurns) ?? DEFAULT_MAX_TURNS;
  return ({ env, settings }) => ({
    llm: { url, model: modelName, apiKey: env.WP_ABILITIES_MODEL_KEY?.trim(), timeoutMs: TURN_TIMEOUT_MS },
    surface: settings.surface,
    maxTurns,
    sendWrites,
    onTrial(done) {
      if (terminal.interactive) terminal.note(styled('dim', `The model has done ${plural(done, 'task')}.`));
    },
  });
}
