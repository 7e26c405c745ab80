import { once } from 'node:events';
import { setFlagsFromString } from 'node:v8';
import type { Adapter } from '../../adapter/adapter.js';
import { jsonLogger } from '../../server/http/log.js';
import { serveOverStdio } from '../../server/stdio.js';
import type { CommandAction, CommandContext } from '../context.js';

interface Options {
  login?: boolean;
  open?: boolean;
}

export const serve: CommandAction<Options> = async (context) => {
  const log = jsonLogger();
  let isService = false;
  const warn = (message: string) =>
    isService ? log('warn', 'notice', { message }) : context.terminal.warn(message);
  const adapter = await context.open({ warn });
  // V8 would grow its nursery by 25 MB while it reads a catalogue, and let garbage pile up to several times the
  // live heap. One client's calls need neither.
  if (!adapter.settings.http) setFlagsFromString('--semi-space-growth-factor=1 --heap-growing-percent=20');
  // A snapshot file that cannot be read will not mend itself, as a site may.
  if (adapter.settings.catalog?.length) await adapter.session().site().catalog.read('reloaded');
  if (!adapter.settings.http) return overStdio(adapter, context);

  isService = true;
  const { listen } = await import('../../server/http/listen.js');
  const service = await listen(adapter, log);
  if (!context.signal.aborted) await once(context.signal, 'abort');
  await service.close();
  return 0;
};

async function overStdio(adapter: Adapter, context: CommandContext<Options>): Promise<number> {
  const { options, terminal, signal } = context;
  const connection = adapter.connect();
  if (terminal.interactive)
    terminal.note('Waiting for an MCP client on stdin. For the other commands: wp-abilities --help');
  if (options.login) {
    const { LoginGate } = await import('../login/login-gate.js');
    const gate = connection.then((opened) => new LoginGate(opened, adapter, context));
    await serveOverStdio(gate, adapter.services.warn, signal);
    (await gate).close();
  } else {
    void connection.then((opened) => adapter.keepUpToDate(opened));
    await serveOverStdio(connection, adapter.services.warn, signal);
  }
  return 0;
}
