import { asObject, asStrings } from '../../util/json.js';
import { plural } from '../../util/text.js';
import { UNDO_ABILITY } from '../../writes/change.js';
import { type CommandAction, openCatalog } from '../context.js';
import { runConfirmed } from '../run-confirmed.js';

export const undo: CommandAction<{ yes?: boolean; dryRun?: boolean }> = async (context) => {
  const { args, options, terminal } = context;
  const { session } = await openCatalog(context);
  const request = { name: UNDO_ABILITY, input: { change: args[0] }, dryRun: options.dryRun };
  const { value, change } = await runConfirmed(
    session,
    request,
    { client: 'wp-abilities undo', isOperator: true },
    context,
  );
  const { undone, not_undone, note } = asObject(value);
  if (options.json || options.dryRun) terminal.json({ result: value, change });
  else {
    terminal.print(
      `Put back ${plural(Number(undone), 'item')}.${change ? ` To do it again: wp-abilities undo ${change}` : ''}`,
    );
    for (const line of [...asStrings(not_undone), ...asStrings(note)]) terminal.warn(line);
  }
  return not_undone ? 1 : 0;
};
