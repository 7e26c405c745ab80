import { inputSignature } from '../../calls/arguments.js';
import { needsConfirmation } from '../../calls/confirmation/confirmations.js';
import { toolName } from '../../catalog/names.js';
import type { View } from '../../policy/view.js';
import { describeAbility } from '../../surfaces/common/card.js';
import type { AdapterError } from '../../util/errors.js';
import { type CommandAction, openCatalog } from '../context.js';
import { EFFECT_STYLES, styled } from '../terminal.js';

export const explain: CommandAction = async (context) => {
  const { args, options, terminal } = context;
  const [name = ''] = args;
  const { session, view } = await openCatalog(context);
  const ability = view.lookup(name);
  if (!ability) throw notListed(view, name);
  const { settings } = session;
  const verdict = view.verdict(ability);
  const { access, evidence } = view.access(ability);
  const tool = toolName(ability.name, settings.maxNameLength);

  if (options.json) {
    const card = await describeAbility(ability, { settings, maxTokens: Number.POSITIVE_INFINITY });
    terminal.json({
      ...card,
      ...verdict,
      effect_basis: ability.effectBasis,
      effect_reason: ability.effectReason,
      access,
      access_evidence: evidence,
      tool,
    });
    return 0;
  }
  const { card, effect } = ability;
  terminal.print(styled('bold', ability.name), `  ${ability.label}\n\n${card.purpose}\n`);
  const facts = {
    Visible: verdict.visible ? 'yes' : `no, it is hidden: ${verdict.reason}`,
    Access: `${access}: ${evidence}`,
    Confirmation: needsConfirmation(ability, settings)
      ? settings.requireHuman
        ? 'by a person'
        : 'needed'
      : 'not needed',
    Groups: ability.groups.join(', '),
    'Tool name': tool,
    'Use when': card.useWhen.join(' '),
    'Avoid when': card.avoidWhen.join(' '),
    'Side effects': card.sideEffects.join(' '),
    Input: inputSignature(ability, 2000),
    Example: card.examples[0] ? JSON.stringify(card.examples[0].input) : '',
  };
  const label = (text: string) => styled('dim', text.padEnd(14));
  terminal.print(label('Effect'), styled(EFFECT_STYLES[effect], effect), `, ${ability.effectReason}`);
  for (const [title, text] of Object.entries(facts)) if (text) terminal.print(label(title), text);
  return 0;
};

function notListed(view: View, name: string): AdapterError {
  const error = view.notFound(name);
  const causes =
    'If a plugin should register it: its category may not be registered, it may be registered outside the wp_abilities_api_init hook, or meta.show_in_rest may not be true. `preview --plugin DIR` tells which.';
  return error.withHint(error.hint?.startsWith('Did') ? `${error.hint} ${causes}` : causes);
}
