import { oneLine, plural } from '../../util/text.js';
import type { EvalReport, TaskResult } from './evaluate.js';
import { FIGURES, showFigure } from './figures.js';
import type { Trial } from './trials.js';

const MISSES_SHOWN = 20;
const GOOD_RANK = 5;

/** The tasks that went wrong, then the figures: for all tasks, and for each style. */
export function formatEvalReport(report: EvalReport): string {
  const misses = report.tasks.flatMap((task) => {
    const faults = [searchFault(task), task.trial && trialFault(task.trial)].filter(Boolean);
    if (faults.length === 0) return [];
    const expected = `expected ${task.relevant.join(' or ') || 'no match'}`;
    return [oneLine(task.query, 200), expected, ...faults].join('\n  ');
  });
  const more = misses.length - MISSES_SHOWN;
  const heading = `${plural(report.tasks.length, 'task')} on ${plural(report.abilities, 'ability', 'abilities')}`;
  return [
    ...misses.slice(0, MISSES_SHOWN),
    ...(more > 0 ? [`… and ${more} more. --json has them all.`] : []),
    `${misses.length > 0 ? '\n' : ''}${heading}`,
    table(report),
  ].join('\n');
}

function searchFault({ relevant, rank, found, noMatch }: TaskResult): string | undefined {
  if (relevant.length === 0 ? noMatch : rank !== null && rank <= GOOD_RANK) return undefined;
  if (noMatch) return 'search found no match';
  return `search led with ${found[0]}${rank ? `, and had it in place ${rank}` : ''}`;
}

function trialFault({ failure, cutOff, rightTool, parameters, wrongParameters, abilities }: Trial) {
  if (failure) return `the model did not answer: ${failure}`;
  const ending = cutOff ? ', and ran out of turns' : '';
  if (!rightTool) return `the model called ${[...new Set(abilities)].join(', ') || 'no ability'}${ending}`;
  if (wrongParameters.length > 0)
    return `the model missed the arguments ${wrongParameters.join(', ')}${ending}`;
  return parameters === 0 ? `the model's arguments were refused${ending}` : undefined;
}

function table({ figures, styles }: EvalReport): string {
  const columns = [['all', figures] as const, ...Object.entries(styles)];
  const rows = [
    ['', ...columns.map(([name]) => oneLine(name, 20))],
    ['with an answer', ...columns.map(([, each]) => String(each.answerable))],
    ['without one', ...columns.map(([, each]) => String(each.unanswerable))],
    ...FIGURES.filter(({ key }) => figures[key] !== undefined).map((figure) => [
      figure.name,
      ...columns.map(([, each]) => showFigure(figure, each[figure.key])),
    ]),
  ];
  const width = (at: number) => Math.max(...rows.map((row) => row[at]?.length ?? 0));
  return rows
    .map((row) =>
      row.map((cell, at) => (at === 0 ? cell.padEnd(width(0)) : cell.padStart(width(at)))).join('  '),
    )
    .join('\n');
}
