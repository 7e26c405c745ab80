import type { RestClient } from '../../site/rest.js';
import { asObject } from '../../util/json.js';
import type { Change, ChangeStep } from '../change.js';
import { CHANGES_ROUTE } from '../recording.js';
import type { ChangeHistory } from './journal.js';

/** The site answers for this many changes at a time. */
const MOST_ASKED = 100;

/** A history that first learns what people have undone, or done again, in wp-admin and WP-CLI. */
export function withSiteUndos(history: ChangeHistory, rest: RestClient): ChangeHistory {
  let learning: Promise<void> | undefined;
  const learn = (wanted?: string) => {
    learning ??= learnUndos(history, rest, wanted?.trim().toLowerCase());
    return learning;
  };
  return {
    ...history,
    list: () => learn().then(history.list),
    read: (id) => learn(id).then(() => history.read(id)),
  };
}

async function learnUndos(
  history: ChangeHistory,
  rest: RestClient,
  wanted: string | undefined,
): Promise<void> {
  const all = await history.list();
  const recorded = all
    .filter(({ steps }) => steps.some((step) => step.recorded))
    .toSorted((a, b) => Number(b.id === wanted) - Number(a.id === wanted))
    .slice(0, MOST_ASKED);
  if (recorded.length === 0) return;
  const { body } = await rest.request({
    route: CHANGES_ROUTE,
    query: { ids: recorded.map(({ id }) => id).join() },
  });
  const ours = new Set(all.map(({ id }) => id));
  for (const answer of Object.values(asObject(body).changes ?? []).map(asObject)) {
    const change = recorded.find(({ id }) => id === answer.change);
    const undoneBy = new Map(Object.values(answer.undone ?? []).map(({ step, by }) => [step, String(by)]));
    const marks = change && marksFor(change, undoneBy, ours);
    if (change && marks?.size) await history.mark(change.id, marks);
  }
}

/** The journal already knows what its own changes have undone, so only the others' undos are noted or cleared. */
function marksFor(
  { steps }: Change,
  undoneBy: ReadonlyMap<unknown, string>,
  ours: ReadonlySet<string>,
): Map<number, ChangeStep['undone']> {
  const marks = new Map<number, ChangeStep['undone']>();
  const elsewhere = (id: string | undefined) => (id && !ours.has(id) ? id : undefined);
  for (const { number, recordedAs = number, undone } of steps) {
    const by = elsewhere(undoneBy.get(recordedAs));
    if (number !== undefined && by !== elsewhere(undone?.by))
      marks.set(number, by ? { result: 'restored', by } : undefined);
  }
  return marks;
}
