import type { FieldRules } from '../../../packs/sections/route-records.js';
import { asObject, isObject, type JsonObject, pickFields } from '../../../util/json.js';
import { isSameValue } from '../../../writes/plan.js';
import { holdsAll } from '../../../writes/verify.js';

/** The members by which an item is known, best first. */
const IDENTITY = ['id', 'key', 'code', 'name'];

export const itemsOf = (list: unknown): JsonObject[] => (Array.isArray(list) ? list.map(asObject) : []);

/** Whether `item` is the one that `named` names. */
export function isNamedBy(item: JsonObject, named: JsonObject): boolean {
  const key = IDENTITY.find((each) => named[each]);
  return key !== undefined && String(item[key]).toLowerCase() === String(named[key]).toLowerCase();
}

/**
 * The whole list that a call asks for. A stored item keeps the members that the call leaves out. Where the route
 * merges, the other stored items stay too, and an item goes if it has a null or the members that remove it.
 */
export function wholeList(given: unknown, stored: unknown, { merges }: FieldRules): JsonObject[] {
  const [wanted, present] = [itemsOf(given), itemsOf(stored)];
  if (!merges) return wanted.map((item) => ({ ...present.find((each) => isNamedBy(each, item)), ...item }));

  // Two lines of an order may have the same name, so only an id or a key names an item here.
  const targetOf = (item: JsonObject) =>
    item.id || item.key ? present.find((each) => isNamedBy(each, item)) : undefined;
  const isRemoval = (item: JsonObject) =>
    Object.values(item).includes(null) ||
    Object.entries(asObject(merges)).some(([key, value]) => item[key] === value);
  const kept = present.flatMap((each): JsonObject[] => {
    const item = wanted.findLast((one) => targetOf(one) === each);
    return item && isRemoval(item) ? [] : [{ ...each, ...item }];
  });
  return [...kept, ...wanted.filter((item) => !targetOf(item) && !isRemoval(item))];
}

/** What to send to a route that merges, so that it ends with `planned`. */
export function changesFor(planned: unknown, stored: unknown, removal: JsonObject): unknown {
  if (isObject(planned))
    return pickFields(planned, (value, key) => !isSameValue(value, asObject(stored)[key]));
  const [wanted, present] = [itemsOf(planned), itemsOf(stored)];
  return [
    ...itemsThatGo(wanted, present).map((item) => ({ ...item, ...removal })),
    ...wanted.filter((item) => !present.some((each) => isSameValue(each, item))),
  ];
}

export function itemsThatGo(planned: unknown, stored: unknown): JsonObject[] {
  const wanted = itemsOf(planned);
  return itemsOf(stored).filter(
    (each) => !wanted.some((item) => isNamedBy(each, item) || isSameValue(each, item)),
  );
}

/** Whether a stored list has each planned item and no other. Members that the route does not give back are not compared. */
export function hasItems(stored: unknown, planned: unknown, { members, merges }: FieldRules): boolean {
  const present = itemsOf(stored);
  const wanted = itemsOf(planned).map((item) =>
    pickFields(item, (value, key) => (members ?? [key]).includes(key) && !(key === 'id' && !value)),
  );
  // Other plugins add their own items to a list that merges.
  if (!merges && present.length !== wanted.length) return false;
  return present.length >= wanted.length && holdsAll(present, wanted);
}
