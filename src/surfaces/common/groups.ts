import type { View } from '../../policy/view.js';
import { oneLine } from '../../util/text.js';

/** A longer or odder name could carry a sentence into text that a model takes for ours. */
const PLAIN_NAME = /^[\w-]{1,32}$/;

/** The largest groups as quoted names, in at most `maxLength` characters. */
export function groupList(view: View | undefined, maxLength: number): string {
  const names = [...(view?.groups.keys() ?? [])];
  const shown: string[] = [];
  let length = 0;
  for (const name of names.filter((each) => PLAIN_NAME.test(each))) {
    // A hyphen and the quotes cost as many tokens as several letters do.
    length += name.length + 4 + 2 * (name.split('-').length - 1);
    if (length > maxLength) break;
    shown.push(`'${name}'`);
  }
  const rest = names.length - shown.length;
  return shown.length > 0 && rest > 0 ? `${shown.join(', ')} and ${rest} more` : shown.join(', ');
}

/** What the site says of a group, if it is one of its categories. */
export function groupSummary(view: View, group: string): string | undefined {
  const { description, label } = view.snapshot.facts.categories.find(({ slug }) => slug === group) ?? {};
  return oneLine(description || label || '', 140) || undefined;
}
