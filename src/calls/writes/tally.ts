import { asObject, asStrings, type JsonObject } from '../../util/json.js';
import { oneLine } from '../../util/text.js';
import type { ItemResult } from '../../writes/result.js';
import type { CallItem } from '../call.js';

const MAX_NOTES = 5;
const MAX_TEXT_LENGTH = 300;
/** The members of an item's result that say what it left undone, the most important first. */
const REMARKS = ['failed', 'not_undone', 'note', 'left_alone', 'not_searched'];

/** The result of a call with `inputs`. What went as planned is only counted. */
export function tallyOf(items: readonly CallItem[], results: readonly ItemResult[]): JsonObject {
  const all = results.map((result, index) => ({ ...result, index, id: asObject(items[index]?.input).id }));
  const withStatus = (status: ItemResult['status']) => all.filter((each) => each.status === status);
  const listed = (status: ItemResult['status']) =>
    unlessEmpty(
      withStatus(status).map(({ index, id, error }) => ({
        index,
        id,
        code: error?.code,
        message: oneLine(error?.message ?? '', MAX_TEXT_LENGTH),
      })),
    );
  const notSent = withStatus('not sent');
  const newIds = all.map(({ id, value }) => (id === undefined ? (asObject(value).id ?? null) : null));
  return {
    total: items.length,
    done: withStatus('done').length,
    ids: newIds.some((id) => id !== null) ? newIds : undefined,
    failed: listed('failed'),
    unknown: listed('unknown'),
    not_sent: notSent[0] && {
      count: notSent.length,
      indexes: rangesOf(notSent),
      reason: notSent[0].error?.message,
    },
    notes: notesOf(all),
  };
}

function notesOf(results: readonly (ItemResult & { index: number })[]): string[] | undefined {
  const byNote = new Map<string, { index: number }[]>();
  for (const member of REMARKS)
    for (const result of results) {
      const text = asStrings(asObject(result.value)[member]).join(' ');
      const note = member === 'note' ? text : `${member}: ${text}`;
      if (text) byNote.set(note, [...(byNote.get(note) ?? []), result]);
    }
  const notes = [...byNote].map(
    ([note, sharing]) => `inputs ${rangesOf(sharing)}: ${oneLine(note, MAX_TEXT_LENGTH)}`,
  );
  const more = notes.length - MAX_NOTES;
  return unlessEmpty(more > 0 ? [...notes.slice(0, MAX_NOTES), `And ${more} more.`] : notes);
}

/** Such as `0-24, 30`. */
function rangesOf(items: readonly { index: number }[]): string {
  const indexes = new Set(items.map(({ index }) => index));
  const starts = [...indexes].filter((index) => !indexes.has(index - 1));
  const ends = [...indexes].filter((index) => !indexes.has(index + 1));
  return starts.map((start, at) => (start === ends[at] ? start : `${start}-${ends[at]}`)).join(', ');
}

const unlessEmpty = <Item>(list: Item[]): Item[] | undefined => (list.length > 0 ? list : undefined);
