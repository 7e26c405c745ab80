import type { Store } from '../../store/store.js';
import type { Change, ChangeStep } from '../change.js';
import { isSameValue } from '../plan.js';
import {
  areaOf,
  CHANGES_VERSION,
  headKey,
  partKey,
  partKeys,
  put,
  valuesOf,
  withoutValues,
} from './format.js';

interface OldHead extends Omit<Change, 'version' | 'steps'> {
  /** The changes that this one took back, in whole or in part. */
  readonly undoes?: readonly string[];
  /** Part 0 has the planned steps, and each later part the steps that were sent together. */
  readonly parts: number;
}

/** `key` is the same for a step as planned and as sent. */
type OldStep = Omit<ChangeStep, 'changed'> & { readonly key: string };

/** Rewrites a site's changes of version 1 in the present format. */
export async function migrateVersion1(store: Store, site: string): Promise<void> {
  const heads = (await store.list(areaOf(site, 1))).map((text): OldHead => JSON.parse(text));
  const migrated = new Map<string, readonly ChangeStep[]>();
  for (const old of heads.sort((a, b) => a.time.localeCompare(b.time))) {
    const { id, time, caller, user, client, ability, undoes = [] } = old;
    const steps = (await readSteps(store, old)).map((step) => ({
      ...step,
      undoes: findUndone(step, undoes, migrated),
    }));
    migrated.set(id, steps);
    // Another process may have got here first, and removed the old parts while they were being read.
    if (await store.get(headKey(old))) continue;
    const bytes = await put(
      store,
      partKey(id, 0),
      valuesOf(steps.filter(({ number }) => number !== undefined)),
      time,
    );
    const change = { version: CHANGES_VERSION, id, time, site, caller, user, client, ability } as const;
    await put(store, headKey(old), { ...change, steps: steps.map(withoutValues), parts: 1, bytes }, time);
  }
  for (const old of heads) for (const key of [headKey(old, 1), ...partKeys(old, 1)]) await store.take(key);
}

/** The steps that were sent, and then those that were planned and not sent. */
async function readSteps(store: Store, head: OldHead): Promise<ChangeStep[]> {
  const texts = await Promise.all(partKeys(head, 1).map((key) => store.get(key)));
  const [notSent = [], ...parts] = texts.map((text): OldStep[] => JSON.parse(text ?? '[]'));
  const sent = parts.flat().map(({ key, ...step }, number) => {
    const planned = notSent.findIndex((each) => each.key === key);
    if (planned >= 0) notSent.splice(planned, 1);
    const changed = step.status === 'done' || step.status === 'unknown' || step.after !== undefined;
    return { ...step, number, changed };
  });
  return [...sent, ...notSent.map(({ key, ...step }) => ({ ...step, changed: false }))];
}

/** Version 1 did not say which step an undo took back. It is the one on the same record, or on the one made again. */
function findUndone(
  undo: ChangeStep,
  changes: readonly string[],
  migrated: ReadonlyMap<string, readonly ChangeStep[]>,
): ChangeStep['undoes'] {
  const isUndone = ({ changed, type, id, action, title }: ChangeStep) =>
    changed &&
    type === undo.type &&
    (undo.action === 'create' ? action === 'delete' && title === undo.title : id === undo.id);
  for (const change of changes) {
    const steps = migrated.get(change)?.filter(isUndone) ?? [];
    const [first] = steps;
    if (!first) continue;
    const isWhole =
      undo.action === 'create' ||
      Object.entries(first.before ?? {}).every(([field, value]) => isSameValue(undo.after?.[field], value));
    const result = undo.status === 'done' && isWhole ? 'restored' : 'unfinished';
    return { change, steps: steps.map(({ number }) => number as number), result };
  }
  return undefined;
}
