import { COEFFICIENTS } from './coefficients.js';
import type { Features } from './types.js';

const NOTHING_FOUND = -10;
/** Either settles it, in any language: an ability that has nearly every word, or one far nearer than any other subject. */
const ENOUGH = { covered: 0.8, margin: 0.25 };

/** The log-odds that one of the candidates answers the query. Under 0 is no match. */
export function confidence(features: Features): number {
  if (!('bias' in features)) return NOTHING_FOUND;
  const logOdds = (weights: Features) =>
    Object.entries(weights).reduce((sum, [name, weight]) => sum + weight * (features[name] ?? 0), 0);
  const odds = Math.min(
    ...Object.values(COEFFICIENTS['nearest' in features ? 'meaning' : 'keywords']).map(logOdds),
  );
  const { coveredWhole = 0, nearest = 0, elsewhere = 0, lacked = 0, topicMissing } = features;
  const isSettled = coveredWhole > ENOUGH.covered || nearest - Math.max(elsewhere, lacked) > ENOUGH.margin;
  return isSettled && !topicMissing ? Math.max(0, odds) : odds;
}
