import type { Summary } from './measure.js';

interface Floor {
  readonly name: string;
  read(summary: Summary): number | undefined;
  readonly byDefault: number;
  readonly lexical: number;
}

/**
 * In percent of the held-out queries. Search is deterministic, so each floor is close: it forgives one query of
 * the shop's 64 or 29, and three of BFCL's 630. Raise a floor when search gains.
 */
const FLOORS: readonly Floor[] = [
  { name: 'agent hit@1', read: ({ agent }) => agent.hitAt1, byDefault: 87, lexical: 89 },
  { name: 'agent hit@5', read: ({ agent }) => agent.hitAt5, byDefault: 98, lexical: 96 },
  { name: 'person hit@1', read: ({ person }) => person.hitAt1, byDefault: 46, lexical: 45 },
  { name: 'person hit@5', read: ({ person }) => person.hitAt5, byDefault: 74, lexical: 68 },
  { name: 'BFCL hit@1', read: ({ bfcl }) => bfcl.hitAt1, byDefault: 66.3, lexical: 62.6 },
  { name: 'BFCL hit@5', read: ({ bfcl }) => bfcl.hitAt5, byDefault: 89.6, lexical: 87.6 },
  {
    name: 'impossible flagged',
    read: ({ impossible }) => impossible.noMatchRate,
    byDefault: 60,
    lexical: 60,
  },
  { name: 'unanswerable flagged', read: ({ shop }) => shop.noMatchRate, byDefault: 31, lexical: 31 },
  {
    name: 'answerable not flagged',
    read: ({ shop }) => 100 - (shop.falseNoMatchRate ?? 100),
    byDefault: 96.5,
    lexical: 96.5,
  },
  // These depend on the wording of the built-in abilities too, so they forgive more.
  { name: 'stock site hit@5', read: ({ stock }) => stock.hitAt5, byDefault: 88, lexical: 86 },
  {
    name: 'jobs a stock site cannot do, flagged',
    read: ({ stock }) => stock.noMatchRate,
    byDefault: 80,
    lexical: 80,
  },
  {
    name: 'jobs a stock site can do, not flagged',
    read: ({ stock }) => 100 - (stock.falseNoMatchRate ?? 100),
    byDefault: 95,
    lexical: 95,
  },
];

/** Each figure that is under its floor, or was not measured at all. */
export function regressions(byDefault: Summary, lexical: Summary): string[] {
  const under = (name: string, value: number | undefined, floor: number) =>
    value !== undefined && value >= floor
      ? []
      : `${name} is ${value?.toFixed(1) ?? 'missing'}, under ${floor}`;
  return FLOORS.flatMap((floor) =>
    [
      under(floor.name, floor.read(byDefault), floor.byDefault),
      under(`${floor.name} without embeddings`, floor.read(lexical), floor.lexical),
    ].flat(),
  );
}
