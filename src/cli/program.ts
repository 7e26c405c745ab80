import { Command, CommanderError } from 'commander';
import { type Adapter, createAdapter } from '../adapter/adapter.js';
import { ConfigError } from '../config/errors.js';
import { asToolError } from '../surfaces/answer.js';
import { UsageError } from '../util/errors.js';
import { VERSION } from '../version.js';
import type { CommandContext } from './context.js';
import { fullHelp, shortHelp } from './help.js';
import { addSettings, givenSettings } from './settings-options.js';
import { splitSite } from './site-argument.js';
import { COMMANDS, nameOf } from './table/index.js';
import { type CommandSpec, REPEATABLE } from './table/spec.js';
import { styled, Terminal } from './terminal.js';

const EXIT = { failure: 1, usage: 2 };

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
    .option('--help-all', 'Show every command and flag')
    .allowExcessArguments()
    .exitOverride();
  program.helpInformation = shortHelp;
  program.on('option:help-all', () => {
    process.stdout.write(fullHelp(program));
    throw new CommanderError(0, 'commander.helpDisplayed', '');
  });
  addSettings(program);
  for (const spec of COMMANDS) {
    const isDefault = nameOf(spec) === 'serve';
    const command = program
      .command(spec.usage, { isDefault })
      .description(spec.summary)
      .helpGroup(`${spec.audience}:`);
    for (const [flags, description] of Object.entries(spec.options ?? {})) {
      if (REPEATABLE.includes(flags))
        command.option(flags, description, (value, earlier: string[] = []) => [...earlier, value]);
      else command.option(flags, description);
    }
    if (!isDefault) command.option('--json', 'Print JSON');
    const examples = spec.examples.map((example) => `  wp-abilities ${example}`).join('\n');
    command.addHelpText(
      'after',
      `\nExamples:\n${examples}\n\nFor the site, filters and other settings: wp-abilities --help-all`,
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
  const contextOf = (args: readonly string[], flags: Record<string, unknown>): CommandContext<never> => ({
    args,
    options: command.opts() as never,
    flags,
    configFile: program.opts().config,
    terminal,
    signal: interrupt.signal,
    open: async (options = {}) => {
      const settings = { ...flags, ...options.settings };
      const adapter = await createAdapter({
        configFile: program.opts().config,
        warn: (text) => terminal.warn(text),
        ...options,
        settings,
      });
      adapters.push(adapter);
      // Closing cancels what is still on its way to a site.
      if (nameOf(spec) !== 'serve') interrupt.signal.addEventListener('abort', () => void adapter.close());
      return adapter;
    },
  });
  try {
    const { site, args } = splitSite(spec, command.args);
    const flags = givenSettings(program);
    if (site && flags.site && flags.site !== site) throw new UsageError('The site is given twice.');
    const context = contextOf(args, site ? { ...flags, site } : flags);
    return (await (await spec.load())(context)) ?? 0;
  } catch (error) {
    return report(error, terminal, command.opts().json);
  } finally {
    await Promise.all(adapters.map((adapter) => adapter.close()));
    process.off('SIGINT', abort).off('SIGTERM', abort);
  }
}

function report(thrown: unknown, terminal: Terminal, asJson: boolean): number {
  const error = thrown instanceof ConfigError ? new UsageError(thrown.message) : asToolError(thrown);
  if (asJson) terminal.json({ error });
  const code = error instanceof UsageError ? '' : ` (${error.code})`;
  terminal.note(styled('red', 'error: '), error.message, styled('dim', code));
  if (error.hint) terminal.note(error.hint);
  return error instanceof UsageError ? EXIT.usage : EXIT.failure;
}
