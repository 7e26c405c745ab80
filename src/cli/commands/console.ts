import { once } from 'node:events';
import { edits } from '../../authoring/watch.js';
import { startConsole } from '../../console/server.js';
import { Workbench } from '../../console/workbench.js';
import { UsageError } from '../../util/errors.js';
import { openAuthorSource, type SourceOptions } from '../author-source.js';
import type { CommandAction } from '../context.js';
import { openBrowser } from '../login/browser-flow.js';
import { styled } from '../terminal.js';

export const consoleCommand: CommandAction<SourceOptions & { open: boolean }> = async (context) => {
  const { options, flags, configFile, terminal, signal } = context;
  const { adapter, plugin, paths } = await openAuthorSource(context);
  try {
    const workbench = new Workbench({ adapter, plugin, flags, configFile, watching: options.watch });
    // A site may come back and a watched file be mended, so the page shows those faults. Nothing mends the others.
    const [problem] = await workbench.reload();
    const isWrongFolder = plugin && problem instanceof UsageError;
    const mayMend = paths === 'site' || (options.watch && !isWrongFolder);
    if (problem && !mayMend) throw problem;
    if (problem) terminal.warn(problem.message);

    const { url, close } = await startConsole(workbench, adapter.settings.port);
    terminal.print(options.json ? JSON.stringify({ url }) : url);
    terminal.note(styled('dim', 'Whoever has this address can act as you. Ctrl-C ends the console.'));
    if (options.open && terminal.interactive) await openBrowser(url);

    if (options.watch) for await (const _ of edits(paths, signal)) await workbench.reload();
    else if (!signal.aborted) await once(signal, 'abort');
    await close();
    return 0;
  } finally {
    await plugin?.stop();
  }
};
