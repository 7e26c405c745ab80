import { listed } from '../../surfaces/common/listing.js';
import { type CommandAction, openCatalog } from '../context.js';
import { hiddenCounts, visibilitySummary } from '../hidden.js';
import { EFFECT_STYLES, styled } from '../terminal.js';

export const list: CommandAction<{ hidden?: boolean }> = async (context) => {
  const { options, terminal } = context;
  const { view } = await openCatalog(context);
  const hidden = view.hidden();

  if (options.json) {
    const abilities = options.hidden
      ? hidden.map(({ ability, rule, reason }) => ({ ...listed(ability), rule, reason }))
      : view.abilities.map((ability) => ({
          ...listed(ability),
          group: ability.groups[0],
          access: view.access(ability).access,
        }));
    terminal.json({ abilities, hidden: { count: hidden.length, reasons: hiddenCounts(view) } });
    return 0;
  }

  if (options.hidden) terminal.table(hidden.map(({ ability, reason }) => [ability.name, reason]));
  else {
    for (const group of view.groups.keys()) {
      terminal.print(styled('bold', group));
      const members = view.abilities.filter(({ groups }) => groups.includes(group));
      terminal.table(
        members.map(({ name, effect, card }) => [name, styled(EFFECT_STYLES[effect], effect), card.summary]),
        '  ',
      );
      terminal.print();
    }
  }
  terminal.print(
    visibilitySummary(view),
    hidden.length > 0 && !options.hidden ? ' See them with --hidden.' : '',
  );
  return 0;
};
