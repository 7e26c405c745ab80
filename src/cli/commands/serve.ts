import { serveOverStdio } from '../../server/stdio.js';
import type { CommandAction } from '../context.js';

export const serve: CommandAction = async ({ open, terminal, signal }) => {
  const adapter = await open();
  const session = adapter.session();
  // A snapshot file that cannot be read will not mend itself, as a site may.
  if (adapter.settings.catalog?.length) await session.site().catalog.load();
  if (terminal.interactive)
    terminal.note('Waiting for an MCP client on stdin. For the other commands: wp-abilities --help');
  const connection = adapter.connect(undefined, session);
  void connection.then((opened) => adapter.keepUpToDate(opened));
  await serveOverStdio(connection, adapter.services.warn, signal);
  return 0;
};
