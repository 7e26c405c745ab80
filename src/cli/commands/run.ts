import { text as readAll } from 'node:stream/consumers';
import { parseJsonText, readText } from '../../config/json-file.js';
import { splitList } from '../../config/values.js';
import { selectFields } from '../../results/fields.js';
import { continueResult, shapeResult } from '../../results/shape.js';
import { asObject, quoteLargeIntegers } from '../../util/json.js';
import { type CommandAction, openCatalog } from '../context.js';
import { runConfirmed } from '../run-confirmed.js';

interface Options {
  fields?: string;
  yes?: boolean;
  inputs?: boolean;
  dryRun?: boolean;
  page?: boolean;
  cursor?: string;
}

const MAX_INPUT_MEGABYTES = 32;

export const run: CommandAction<Options> = async (context) => {
  const { args, options, terminal } = context;
  const [name = '', json] = args;
  const input = await readInput(json);
  const shaping = {
    fields: splitList(options.fields ?? ''),
    hint: 'For the rest, repeat the command with --cursor.',
  };
  const { session } = await openCatalog(context);
  if (options.cursor) {
    terminal.json((await continueResult(session, options.cursor, shaping)).body);
    return 0;
  }

  const request = { name, dryRun: options.dryRun, ...(options.inputs ? { inputs: input ?? [] } : { input }) };
  const result = await runConfirmed(session, request, { client: 'wp-abilities run' }, context);
  if (options.page) {
    terminal.json((await shapeResult(session, result, shaping)).body);
    return 0;
  }
  const { value, warning } = selectFields(result.value ?? null, shaping.fields);
  const warnings = [...result.warnings, ...(warning ? [warning] : [])];
  if (options.json)
    terminal.json({
      result: value,
      effects: result.effects,
      change: result.change,
      warnings: warnings.length > 0 ? warnings : undefined,
    });
  else {
    for (const each of warnings) terminal.warn(each);
    terminal.json(value);
    if (result.effects) terminal.note(result.effects);
    if (result.change) terminal.note(`Change ${result.change}`);
  }
  const { total, done = total } = options.inputs ? asObject(result.value) : {};
  return done === total ? 0 : 1;
};

async function readInput(argument: string | undefined): Promise<unknown> {
  if (!argument?.trim()) return undefined;
  const parse = (text: string, origin: string) => parseJsonText(quoteLargeIntegers(text), origin);
  if (argument.startsWith('@'))
    return parse(readText(argument.slice(1), MAX_INPUT_MEGABYTES), argument.slice(1));
  // Windows' cmd keeps the single quotes that other shells remove.
  return parse(
    argument === '-' ? await readAll(process.stdin) : argument.replace(/^'(.*)'$/s, '$1'),
    'The input',
  );
}
