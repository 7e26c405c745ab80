import { createHash } from 'node:crypto';
import type { Store } from '../../store/store.js';
import type { Change, ChangeStep } from '../change.js';

export const CHANGES_VERSION = 2;
export const KEPT_DAYS = 30;
const KEPT_MS = KEPT_DAYS * 24 * 3_600_000;
/** For each caller on each site. Past either limit, the oldest changes go. */
export const MOST_CHANGES = 1000;
export const MOST_BYTES = 100 * 2 ** 20;
/** One change may take half of that, so that the next writes do not push it out. */
export const MOST_BYTES_OF_ONE = MOST_BYTES / 2;

/** A change without its steps' values. Those are stored apart, in parts, so that a list reads little. */
export interface Head extends Change {
  readonly parts: number;
  readonly bytes: number;
}

/** The values of the steps that were sent together, by step number. */
export type Part = Record<number, Pick<ChangeStep, 'before' | 'after'>>;

export const areaOf = (site: string, version = CHANGES_VERSION): string =>
  `changes-v${version}-${createHash('sha256').update(site).digest('hex').slice(0, 24)}`;

export const headKey = ({ site, id }: Pick<Change, 'site' | 'id'>, version = CHANGES_VERSION): string =>
  `${areaOf(site, version)}/${id}`;

export const partKeys = ({ id, parts }: Pick<Head, 'id' | 'parts'>, version = CHANGES_VERSION): string[] =>
  Array.from({ length: parts }, (_, part) => partKey(id, part, version));

export const partKey = (id: string, part: number, version = CHANGES_VERSION): string =>
  `change-steps-v${version}/${id}/${part}`;

export const withoutValues = ({ before, after, ...step }: ChangeStep): ChangeStep => step;

export const valuesOf = (steps: readonly ChangeStep[]): Part =>
  Object.fromEntries(steps.map(({ number, before, after }) => [number, { before, after }]));

/** Stores a head or a part, and gives its size. All the keys of one change expire together. */
export async function put(store: Store, key: string, value: Head | Part, time: string): Promise<number> {
  const text = JSON.stringify(value);
  await store.set(key, text, Math.max(1, Date.parse(time) + KEPT_MS - Date.now()));
  return Buffer.byteLength(text);
}
