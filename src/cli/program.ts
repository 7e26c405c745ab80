import { Command, CommanderError } from 'commander';
import { type Adapter, createAdapter } from '../adapter/adapter.js';
import { ConfigError } from '../config/errors.js';
import { asToolError } from '../surfaces/answer.js';
import { UsageError } from '../util/errors.js';
import { nearest, oneLine } from '../util/text.js';
import { VERSION } from '../version.js';
import type { CommandContext } from './context.js';
import { addSettings, givenSettings } from './settings-options.js';
import { COMMANDS } from './table/index.js';
import { type CommandSpec, REPEATABLE } from './table/spec.js';
import { styled, Terminal } from './terminal.js';

const EXIT = { failure: 1, usage: 2 };

const ENVIRONMENT_HELP = `
Credentials come from \`login\`, or from WP_API_USERNAME and WP_API_PASSWORD, JWT_TOKEN or CUSTOM_HEADERS.
Each setting is also a config key and a variable: --read-only is readOnly and WP_ABILITIES_READ_ONLY.`;

/** Runs a command line, and gives its exit code. */
export async function runCli(argv: readonly string[]): Promise<number> {
  let exitCode = 0;
  const program = buildProgram(async (spec, command) => {
    exitCode = await execute(spec, command);
  });
  try {
    await program.parseAsync(argv, { from: 'user' });
    return exitCode;
  } catch (error) {
    if (!(error instanceof CommanderError)) throw error;
    return error.exitCode === 0 ? 0 : EXIT.usage;
  }
}

export function buildProgram(act: (spec: CommandSpec, command: Command) => Promise<void>): Command {
  const program = new Command('wp-abilities')
    .description("Lets an AI agent find and run a WordPress site's abilities, over MCP.")
    .version(VERSION)
    .helpCommand(false)
    .addHelpText('after', ENVIRONMENT_HELP)
    .exitOverride();
  addSettings(program);
  for (const spec of COMMANDS) {
    const isDefault = spec.usage === 'serve';
    const command = program
      .command(spec.usage, { isDefault })
      .description(spec.summary)
      .helpGroup(`${spec.audience}:`);
    for (const [flags, description] of Object.entries(spec.options ?? {})) {
      if (REPEATABLE.includes(flags))
        command.option(flags, description, (value, earlier: string[] = []) => [...earlier, value]);
      else command.option(flags, description);
    }
    // A mistyped command arrives at the default one as an argument.
    if (isDefault) command.allowExcessArguments();
    else command.option('--json', 'Print JSON');
    const examples = spec.examples.map((example) => `  wp-abilities ${example}`).join('\n');
    command.addHelpText(
      'after',
      `\nExamples:\n${examples}\n\nFor the site, filters and other settings: wp-abilities --help`,
    );
    command.action(() => act(spec, command));
  }
  return program;
}

async function execute(spec: CommandSpec, command: Command): Promise<number> {
  const program = command.parent as Command;
  const terminal = new Terminal();
  const adapters: Adapter[] = [];
  const interrupt = new AbortController();
  const abort = () => interrupt.abort();
  // Once only, so that a second Ctrl-C ends a command that does not listen.
  process.once('SIGINT', abort).once('SIGTERM', abort);
  const flags = givenSettings(program);
  const context: CommandContext<never> = {
    args: command.args,
    options: command.opts() as never,
    flags,
    configFile: program.opts().config,
    terminal,
    signal: interrupt.signal,
    open: async (options = {}) => {
      const settings = { ...flags, ...options.settings };
      const adapter = await createAdapter({
        configFile: context.configFile,
        warn: (text) => terminal.warn(text),
        ...options,
        settings,
      });
      adapters.push(adapter);
      // Closing cancels what is still on its way to a site.
      if (spec.usage !== 'serve') interrupt.signal.addEventListener('abort', () => void adapter.close());
      return adapter;
    },
  };
  try {
    if (spec.usage === 'serve' && command.args[0]) throw unknownCommand(command.args[0]);
    return (await (await spec.load())(context)) ?? 0;
  } catch (error) {
    return report(error, terminal, command.opts().json);
  } finally {
    await Promise.all(adapters.map((adapter) => adapter.close()));
    process.off('SIGINT', abort).off('SIGTERM', abort);
  }
}

function unknownCommand(typed: string): UsageError {
  // It is not quoted, since an address may hold a password.
  if (/[./]/.test(typed)) return new UsageError('That is not a command.', 'Give a site as --site URL.');
  const meant = nearest(
    typed,
    COMMANDS.map(({ usage }) => usage.replace(/ .*/, '')),
  );
  return new UsageError(
    `There is no command ${JSON.stringify(oneLine(typed, 40))}.`,
    `Did you mean ${meant}?`,
  );
}

function report(thrown: unknown, terminal: Terminal, asJson: boolean): number {
  const error = thrown instanceof ConfigError ? new UsageError(thrown.message) : asToolError(thrown);
  if (asJson) terminal.json({ error });
  const code = error instanceof UsageError ? '' : ` (${error.code})`;
  terminal.note(styled('red', 'error: '), error.message, styled('dim', code));
  if (error.hint) terminal.note(error.hint);
  return error instanceof UsageError ? EXIT.usage : EXIT.failure;
}
