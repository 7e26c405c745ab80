import { inputSignature } from '../../calls/arguments.js';
import type { Ability } from '../../catalog/ability.js';
import type { View } from '../../policy/view.js';
import { groupSummary } from './groups.js';

const SIGNATURE_LENGTH = 200;
const MOST_LISTED = 200;

/** A group's abilities as Markdown. `after` adds to each one's line. */
export function groupGuide(
  view: View,
  group: string,
  after: (ability: Ability) => string = () => '',
): string {
  const members = view.abilities.filter(({ groups }) => groups.includes(group));
  const lines = members.slice(0, MOST_LISTED).map((ability) => {
    const { name, effect, card } = ability;
    return `- ${codeSpan(name)} (${effect}): ${asText(card.summary)} ${codeSpan(inputSignature(ability, SIGNATURE_LENGTH))}${after(ability)}`;
  });
  const rest = members.length > MOST_LISTED ? `Search finds the other ${members.length - MOST_LISTED}.` : '';
  return [asText(groupSummary(view, group) ?? ''), lines.join('\n'), rest].filter(Boolean).join('\n\n');
}

/** A site's line of text, which can start no link, tag, heading or command. */
export function asText(line: string): string {
  return line.replace(/[\\`[\]<>!#$]/g, '\\$&');
}

function codeSpan(text: string): string {
  return `\`${text.replaceAll('`', "'")}\``;
}
