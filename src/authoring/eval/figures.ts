import { UsageError } from '../../util/errors.js';
import { oneLine } from '../../util/text.js';
import type { Figures } from './evaluate.js';

export interface Figure {
  readonly key: keyof Figures;
  /** As it is printed, and written in a threshold. */
  readonly name: string;
  readonly unit: 'percent' | 'share' | 'count';
  readonly better: 'higher' | 'lower';
  readonly needsModel?: true;
}

export interface Threshold {
  readonly figure: Figure;
  readonly limit: number;
}

export const FIGURES: readonly Figure[] = [
  { key: 'hitAt1', name: 'hit@1', unit: 'percent', better: 'higher' },
  { key: 'hitAt5', name: 'hit@5', unit: 'percent', better: 'higher' },
  { key: 'mrr', name: 'MRR', unit: 'share', better: 'higher' },
  { key: 'noMatchRate', name: 'no-match', unit: 'percent', better: 'higher' },
  { key: 'falseNoMatchRate', name: 'false-no-match', unit: 'percent', better: 'lower' },
  { key: 'tokensPerTask', name: 'tokens-per-task', unit: 'count', better: 'lower' },
  { key: 'toolCorrectness', name: 'tool-correctness', unit: 'percent', better: 'higher', needsModel: true },
  {
    key: 'parameterAccuracy',
    name: 'parameter-accuracy',
    unit: 'percent',
    better: 'higher',
    needsModel: true,
  },
  { key: 'callsPerSession', name: 'calls-per-session', unit: 'count', better: 'lower', needsModel: true },
  { key: 'tokensPerSession', name: 'tokens-per-session', unit: 'count', better: 'lower', needsModel: true },
];

const THRESHOLD = /^(?:([^=]+)=)?(\d*\.?\d+)(%?)$/;
/** So that 57% is not missed by 56.99999999999999. */
const ROUNDING = 1e-9;

export function showFigure({ unit }: Figure, value: number | undefined): string {
  if (value === undefined) return '-';
  if (unit === 'percent') return `${value.toFixed(1)}%`;
  return value.toFixed(unit === 'share' ? 3 : value < 100 ? 1 : 0);
}

/** Reads a list such as `hit@1=70,mrr=0.8`. A number alone is for hit@5. A rate of 0.9 is 90%. */
export function parseThresholds(text: string, hasModel: boolean): Threshold[] {
  const plain = (name: string) => name.toLowerCase().replace(/[^a-z\d]/g, '');
  return text.split(',').map((part) => {
    const refuse = (fault: string, hint?: string) =>
      new UsageError(`--threshold ${JSON.stringify(oneLine(part, 40))} ${fault}.`, hint);
    const [, name = 'hit@5', digits, sign] = THRESHOLD.exec(part.replace(/\s/g, '')) ?? [];
    const figure = FIGURES.find((each) => [each.name, each.key].map(plain).includes(plain(name)));
    if (!digits || (name === 'hit@5' && part !== text && !part.includes('=')))
      throw refuse('is not a figure with its limit', 'Write 90, or hit@1=70,mrr=0.8.');
    if (!figure)
      throw refuse('names no figure', `There are: ${FIGURES.map((each) => each.name).join(', ')}.`);
    if (figure.needsModel && !hasModel) throw refuse('needs --model-url');
    const number = Number(digits);
    if (figure.unit === 'count') return { figure, limit: number };
    const inPercent = number <= 1 && !sign ? number * 100 : number;
    if (inPercent > 100) throw refuse('is over 100%');
    return { figure, limit: figure.unit === 'share' ? inPercent / 100 : inPercent };
  });
}

/** Each threshold that is not met. One that no task measures is not met. */
export function shortfalls(figures: Figures, thresholds: readonly Threshold[]): string[] {
  return thresholds.flatMap(({ figure, limit }) => {
    const value = figures[figure.key];
    if (value === undefined) return `No task measures ${figure.name}.`;
    const [side, gap] = figure.better === 'higher' ? ['under', limit - value] : ['over', value - limit];
    return gap > ROUNDING
      ? `${figure.name} is ${showFigure(figure, value)}, ${side} the threshold of ${showFigure(figure, limit)}.`
      : [];
  });
}
