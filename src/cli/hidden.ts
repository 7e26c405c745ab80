import type { RuleName } from '../policy/decide.js';
import { tally, type View } from '../policy/view.js';
import { plural } from '../util/text.js';

const REASONS: Readonly<Record<RuleName, string>> = {
  excluded: 'excluded',
  'switched-off': 'switched off in wp-admin',
  filtered: 'outside the filters',
  unexposed: 'not exposed to agents',
  dispatcher: 'able to run other abilities',
  'above-allow': 'above the allowed effect',
  held: 'held by the lock file',
  denied: 'not permitted to this user',
};

export function hiddenCounts(view: View): Record<string, number> {
  return Object.fromEntries(tally(view.hidden().map(({ rule }) => rule)));
}

/** Such as "12 abilities visible, 3 hidden: 2 excluded, 1 not permitted to this user." */
export function visibilitySummary(view: View): string {
  const reasons = Object.entries(hiddenCounts(view)).map(
    ([rule, count]) => `${count} ${REASONS[rule as RuleName]}`,
  );
  const hidden = view.snapshot.abilities.length - view.abilities.length;
  const visible = `${plural(view.abilities.length, 'ability', 'abilities')} visible`;
  return hidden > 0 ? `${visible}, ${hidden} hidden: ${reasons.join(', ')}.` : `${visible}, none hidden.`;
}
