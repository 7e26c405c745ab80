import { clip } from '../../src/util/text.js';
import { type Difference, describeDifference } from './compare.js';
import type { Result } from './sweep.js';

const ROWS_SHOWN = 6;
/** The reasons that the companion gives for a write that is not undone by design. */
const MONEY_OR_FILES = /moved money|deleted uploaded files|changed the files of a plugin/;

function describe({ ability, args, fault }: Result, heading: string, answer: string, rows: Difference[]) {
  const more = rows.length - ROWS_SHOWN;
  return [
    `${heading}: ${ability.name} ${clip(JSON.stringify(args), 600)}`,
    ...(fault ? [`  fault: ${fault.name}`] : []),
    `  answer: ${clip(answer, 300)}`,
    ...rows.slice(0, ROWS_SHOWN).map((row) => `    ${describeDifference(row)}`),
    ...(more > 0 ? [`    and ${more} more rows`] : []),
  ].join('\n');
}

/** Each false claim. With `verbose`, every other trial too. */
export function linesFor(result: Result, verbose: boolean): string[] {
  const { falseClaims, changed, left, answer, undoAnswer } = result;
  if (falseClaims.length > 0 || !verbose)
    return falseClaims.map(({ claim, answer, rows }) => describe(result, `FALSE "${claim}"`, answer, rows));
  const heading = changed ? (left.length > 0 ? 'Not undone' : 'Undone') : 'No change';
  return [describe(result, heading, undoAnswer ?? answer, left)];
}

export function countsOf(results: Result[]) {
  const changed = results.filter((each) => each.changed);
  const abilitiesIn = (some: Result[]) => new Set(some.map(({ ability }) => ability.name)).size;
  return {
    abilities: abilitiesIn(results),
    'abilities that changed something': abilitiesIn(changed),
    'writes tried': results.length,
    'changed something': changed.length,
    'moved money or deleted files': changed.filter(({ undoAnswer = '' }) => MONEY_OR_FILES.test(undoAnswer))
      .length,
    'undone to an equal database': changed.filter(({ left }) => left.length === 0).length,
    'false claims': results.flatMap(({ falseClaims }) => falseClaims).length,
  };
}
