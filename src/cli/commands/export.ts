import { type ExportOptions, exportTools } from '../../authoring/export/export.js';
import { jsonOutput, type SourceOptions, withAuthorSource } from '../author-source.js';
import type { CommandAction } from '../context.js';

export const exportCommand: CommandAction<SourceOptions & ExportOptions> = (context) =>
  withAuthorSource(context, async ({ adapter, plugin }) => {
    const { tools, warnings } = await exportTools(adapter.session(), context.options);
    const missing = (plugin?.registrations ?? []).flatMap(({ name, rejection, hidden }) =>
      rejection || hidden ? `${name} is left out: ${rejection ?? hidden}` : [],
    );
    return { output: jsonOutput({ tools }), warnings: [...missing, ...warnings] };
  });
