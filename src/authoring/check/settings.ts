import type { Ability } from '../../catalog/ability.js';
import { madeUpInputs, parametersOf, requiredOf } from './inputs.js';
import { type Item, itemsNamedBy } from './items.js';
import { ADMINISTRATOR, hadEffect } from './model.js';
import { isIdName, References } from './references.js';
import type { Runner } from './runner.js';
import { firstOf, type Stock } from './stock.js';

const MAX_SUBJECTS = 3;
const MAX_WRITES_BEFORE = 4;

/** A state of the site, and the item in it that an ability is run on. */
export interface Setting {
  readonly stock: Stock;
  readonly item?: Item | undefined;
  /** The parameters that repeat the item's values. */
  readonly repeated?: readonly string[];
}

/** The settings in which an ability may work, the likeliest first. `siblings` are the plugin's other abilities. */
export async function* settingsFor(
  ability: Ability,
  full: Stock,
  siblings: readonly Ability[],
  runner: Runner,
): AsyncIterable<Setting> {
  const required = requiredOf(ability);
  const made = firstOf(ability, full);
  const idNames = Object.keys(parametersOf(ability)).filter(isIdName);
  const firsts = full.items.filter((item) => item === firstOf(item.creator, full));
  // A create works on an item only if it takes that item's ID.
  const byName = made && idNames.length === 0 ? [] : itemsNamedBy(ability.name, firsts);
  const byParameter = idNames
    .filter((name) => required.includes(name))
    .flatMap((name) => itemsNamedBy(`x/${name}`, firsts));
  const named = [
    ...new Set([...byParameter.filter((item) => byName.includes(item)), ...byParameter, ...byName]),
  ];
  const [item] = named;
  const repeated = item && !made ? required.filter((name) => name in item.fields) : [];
  const isLookup = ability.effect === 'read' || !required.some(isIdName);
  if (repeated.length > 0 && isLookup) yield { stock: full, item, repeated };
  yield { stock: full, item };
  if (repeated.some((name) => !isIdName(name)) && !isLookup) yield { stock: full, item, repeated };
  // A second sign-up may be refused, and so may deleting a room that has a booking.
  for (let stock = full; stock.earlier; stock = stock.earlier) {
    const newest = stock.items.at(-1);
    if (newest === made) yield { stock: stock.earlier, item: item === made ? undefined : item };
    else if (newest === item && stock !== full) yield { stock, item };
  }
  const [first] = firsts;
  if (!made && required.length === 0 && first && ability.effect !== 'read')
    yield* afterOtherWrites(ability, item ?? first, full, siblings, runner);
  if (made || required.length === 0) return;
  // Only a draft can be published.
  for (const other of full.items)
    if (other !== item && other.creator === item?.creator) yield { stock: full, item: other };
  if (item && ability.effect !== 'read') yield* afterOtherWrites(ability, item, full, siblings, runner);
  const others = [...new Set([...named, ...firsts])].filter((other) => other !== item);
  for (const other of others.slice(0, MAX_SUBJECTS)) yield { stock: full, item: other };
}

/** An item must be closed before it can be reopened, and trashed before it can be restored. */
async function* afterOtherWrites(
  ability: Ability,
  item: Item,
  full: Stock,
  siblings: readonly Ability[],
  runner: Runner,
): AsyncIterable<Setting> {
  const isOnItem = (other: Ability) =>
    (itemsNamedBy(other.name, full.items)[0] ?? item).creator === item.creator;
  const writes = siblings.filter(
    (other) =>
      other !== ability && other.effect !== 'read' && requiredOf(other).some(isIdName) && isOnItem(other),
  );
  for (const write of writes.slice(0, MAX_WRITES_BEFORE)) {
    const [input] = madeUpInputs(write, new References(write, full.ids, full.items, item));
    const state = await full.state(
      async (copy) => hadEffect(await runner.on(copy, write, ADMINISTRATOR, input)) && copy.save(),
    );
    if (state) yield { stock: { ...full, state }, item };
  }
}
