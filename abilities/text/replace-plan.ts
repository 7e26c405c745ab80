import { AdapterError } from '../../src/util/errors.js';
import { plural } from '../../src/util/text.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { type Plan, updateStep } from '../../src/writes/plan.js';
import { failuresOf } from '../../src/writes/result.js';
import { SETTINGS } from '../records/settings.js';
import { isStoredText, STORED_TEXT } from '../records/stored-text.js';
import type { SiteModel } from '../support/site-model.js';
import { noteIfOnHomePage } from './home-page.js';
import { countMatches, type TextQuery } from './query.js';
import { byItem, type Hit, isNamed, lineFor, nameHits, searchSite } from './search.js';

const PLACES_NAMED = 20;
const ONLY_IF_NAMED = 'in options that visitors may never see, which change only if `in` names them';

export async function planReplacing(
  model: SiteModel,
  query: TextQuery,
  replacement: string,
  context: AbilityContext,
): Promise<Plan> {
  const search = await searchSite(model, query, replacement, context);
  const held = search.hits.filter(
    ({ record }) => record.type === STORED_TEXT.option && !isNamed(record, query.in),
  );
  const hits = search.hits.filter((hit) => !held.includes(hit));
  const leftAlone = [...lineFor(ONLY_IF_NAMED, held), ...(search.caveats.left_alone ?? [])];
  const caveats = { ...search.caveats, left_alone: leftAlone.length > 0 ? leftAlone : undefined };
  if (hits.length === 0) {
    const [onHomePage] = query.in || held.length > 0 ? [] : await noteIfOnHomePage(query, undefined, context);
    const where = query.in
      ? ' in those places'
      : onHomePage || held.length > 0
        ? ' where it can be changed'
        : '';
    throw new AdapterError('no_match', `That text was not found${where}. Nothing was changed.`, {
      hint: onHomePage,
      details: caveats,
    });
  }
  // Only the page can tell that the text is also somewhere that the search does not reach.
  const afterwards = query.in
    ? undefined
    : (later: AbilityContext) => noteIfOnHomePage(query, replacement, later);
  return {
    steps: hits.map(({ record, fields }) => ({ ...updateStep(record, fields), afterwards })),
    independent: true,
    delegated: true,
    summary: [summaryOf(hits), ...leftAlone, `Not searched: ${caveats.not_searched.join('; ')}.`].join(' '),
    result(outcomes) {
      const done = hits.filter((_, index) => outcomes[index]?.status === 'done');
      const failed = failuresOf(outcomes);
      return {
        replaced: countMatches(done),
        items: byItem(done).length,
        failed: failed.length > 0 ? failed : undefined,
        ...caveats,
      };
    },
  };
}

function summaryOf(hits: readonly Hit[]): string {
  const inAddresses = hits.flatMap(({ matches }) => matches).filter(({ isInAddress }) => isInAddress).length;
  const links = inAddresses > 0 ? `, ${inAddresses} of them in links` : '';
  const count = `It replaces ${plural(countMatches(hits), 'match', 'matches')} in ${plural(byItem(hits).length, 'item')}${links}.`;
  // Whoever confirms expects posts to change, and may not think of these.
  const stored = hits.filter(({ record }) => isStoredText(record) || record.type === SETTINGS);
  return stored.length > 0
    ? `${count} That includes stored fields of ${nameHits(stored, PLACES_NAMED)}.`
    : count;
}
