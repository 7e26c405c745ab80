import { type ExportOptions, exportTools } from '../../authoring/export/export.js';
import { assertReachable, missingAbilities } from '../../authoring/plugin/missing.js';
import { writeSkills } from '../../authoring/skills.js';
import { UsageError } from '../../util/errors.js';
import { plural } from '../../util/text.js';
import { jsonOutput, type SourceOptions, withAuthorSource } from '../author-source.js';
import { equivalentFlags } from '../command-line.js';
import { type CommandAction, type CommandContext, openCatalog } from '../context.js';

type Options = SourceOptions & ExportOptions & { readonly skills?: string };

export const exportCommand: CommandAction<Options> = (context) =>
  context.options.skills === undefined ? printTools(context) : exportSkills(context, context.options.skills);

function printTools(context: CommandContext<Options>): Promise<number> {
  return withAuthorSource(
    context,
    async ({ adapter, plugin }) => {
      const { tools, warnings } = await exportTools(adapter.session(), context.options);
      const missing = plugin ? missingAbilities(plugin) : [];
      return { output: jsonOutput({ tools }), warnings: [...missing, ...warnings] };
    },
    assertReachable,
  );
}

async function exportSkills(context: CommandContext<Options>, folder: string): Promise<number> {
  const { options, terminal } = context;
  if (options.plugin !== undefined || options.watch)
    throw new UsageError('--skills does not go with --plugin or --watch.', 'Skills run on a lasting site.');
  const { adapter, session, view } = await openCatalog(context);
  // Snapshot files only stand in for the site, on which the skills are to run.
  const flags = equivalentFlags(context, adapter).filter(
    (word, at, all) => ![word, all[at - 1]].includes('--catalog'),
  );
  const skills = await writeSkills(view, folder, { settings: session.settings, flags });
  if (options.json) terminal.json({ skills });
  else terminal.print(`Wrote ${plural(skills.length, 'skill', 'skills')} to ${folder}.`);
  return 0;
}
