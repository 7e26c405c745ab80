import { createHash } from 'node:crypto';
import type { Change, ChangeStep } from '../catalog/change.js';

export const CHANGES_VERSION = 1;
export const KEPT_DAYS = 30;
export const KEPT_MS = KEPT_DAYS * 24 * 3_600_000;
/** For each caller on each site. Past either limit, the oldest changes go. */
export const MOST_CHANGES = 1000;
export const MOST_BYTES = 100 * 1024 * 1024;

/** A change's head. Its steps are stored apart, in parts, so that a list reads little and a batch rewrites little. */
export interface StoredChange extends Change {
  readonly version: typeof CHANGES_VERSION;
  /** Part 0 has the planned targets, and each later one the steps that were sent together. */
  readonly parts: number;
  readonly bytes: number;
}

export interface StoredStep extends ChangeStep {
  /** The same for a step as planned and as sent, although a create gets its id only then. */
  readonly key: string;
}

export const areaOf = (site: string): string =>
  `changes-v${CHANGES_VERSION}-${createHash('sha256').update(site).digest('hex').slice(0, 24)}`;

export const headKey = ({ site, id }: Pick<Change, 'site' | 'id'>): string => `${areaOf(site)}/${id}`;

export const partKeys = ({ id, parts }: Pick<StoredChange, 'id' | 'parts'>): string[] =>
  Array.from({ length: parts }, (_, part) => partKey(id, part));

export const partKey = (id: string, part: number): string => `change-steps-v${CHANGES_VERSION}/${id}/${part}`;

/** The steps that were sent, and then those that were planned and not sent. */
export function allSteps(planned: readonly StoredStep[], sent: readonly StoredStep[]): StoredStep[] {
  const unmatched = new Map<string, number>();
  for (const { key } of sent) unmatched.set(key, (unmatched.get(key) ?? 0) + 1);
  const notSent = planned.filter(({ key }) => {
    const count = unmatched.get(key) ?? 0;
    unmatched.set(key, count - 1);
    return count <= 0;
  });
  return [...sent, ...notSent];
}
