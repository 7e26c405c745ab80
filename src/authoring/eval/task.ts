import { parseJson } from '../../schema/json.js';
import { UsageError } from '../../util/errors.js';
import { isObject, type JsonObject } from '../../util/json.js';

/** Something that a person might ask for, and what a right answer looks like. */
export interface Task {
  readonly query: string;
  /** Any one of these abilities is right. Empty when the site cannot do it. */
  readonly relevant: readonly string[];
  /** Arguments that a model's call should have. */
  readonly input?: JsonObject | undefined;
  /** Tasks of one style are also reported together. */
  readonly style?: string | undefined;
}

const SPELLINGS: Readonly<Record<keyof Task, RegExp>> = {
  query: /^(query|task|prompt|question)$/,
  relevant: /^(relevant|expect(ed)?|(expected)?(ability|abilities|tools?))$/,
  input: /^(expected)?(input|arguments)$/,
  style: /^style$/,
};
const NO_ANSWER = /^(none|n\/a|[-–—])?$/i;

/** The field that a JSON key or a column's heading stands for. */
export function fieldOf(heading: string): keyof Task | undefined {
  const word = heading.toLowerCase().replace(/[^a-z]/g, '');
  return (Object.keys(SPELLINGS) as (keyof Task)[]).find((field) => SPELLINGS[field].test(word));
}

/** `place` names the row in errors. */
export function taskOf(row: unknown, place: string): Task {
  const refuse = (fault: string, hint?: string) => new UsageError(`${place} ${fault}.`, hint);
  if (!isObject(row))
    throw refuse('is not a task', 'Write {"query": "…", "relevant": ["shop/list-orders"]}.');
  const read = (field: keyof Task) => {
    const [key, rival] = Object.keys(row).filter((heading) => fieldOf(heading) === field);
    if (rival) throw refuse(`has both "${key}" and "${rival}"`, 'They mean the same. Keep one.');
    const value = key && row[key];
    return typeof value === 'string' ? value.trim() : value;
  };

  const query = read('query');
  if (typeof query !== 'string' || !query) throw refuse('has no query');
  const relevant = namesOf(read('relevant'));
  if (!relevant)
    throw refuse('needs "relevant": the names of the right abilities', 'Give [] if nothing should match.');
  const given = read('input') || undefined;
  const input = typeof given === 'string' ? (parseJson(given) ?? given) : given;
  if (input !== undefined && !isObject(input)) throw refuse('has an input that is not a JSON object');
  return { query, relevant, input, style: String(read('style') ?? '').toLowerCase() || undefined };
}

function namesOf(value: unknown): string[] | undefined {
  const items = value === null ? [] : [value].flat();
  if (!items.every((item) => typeof item === 'string')) return undefined;
  return items.flatMap((item) => item.split(/[\s,;|"'[\]]+/)).filter((name) => !NO_ANSWER.test(name));
}
