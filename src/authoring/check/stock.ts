import type { Ability } from '../../catalog/ability.js';
import type { WithCopy } from '../../embedded/saved-state.js';
import { asObject, pickFields } from '../../util/json.js';
import { php } from '../lint/php.js';
import { isAddition, isWholeItem } from './edits.js';
import {
  creationInputs,
  examplesOf,
  madeUpInputs,
  parametersOf,
  requiredOf,
  unpublishing,
} from './inputs.js';
import { APPROVED, type Item, inputLike, itemFrom, itemsNamedBy, postIdOf } from './items.js';
import { ADMINISTRATOR, isOk, type Run } from './model.js';
import {
  createdNoun,
  createsItems,
  isPublicForm,
  isSecretName,
  managesItems,
  publishesItems,
  singularWords,
} from './purpose.js';
import { isIdName, type KnownIds, References } from './references.js';
import type { Runner } from './runner.js';

/** A saved state of the site, with what exists in it. */
export interface Stock {
  readonly state: WithCopy;
  readonly ids: KnownIds;
  readonly items: readonly Item[];
  /** The IDs of a draft and a private post, by post type. */
  readonly unpublishedPosts?: Readonly<Record<string, readonly number[]>>;
  /** The state before the last item was made. */
  readonly earlier?: Stock;
}

/** Fills the site through the plugin's own creates, as the administrator, so that other abilities have items to work on. */
export async function stockSite(
  runner: Runner,
  ids: KnownIds,
  abilities: readonly Ability[],
): Promise<Stock> {
  let stock: Stock = { state: await runner.site.wordpress.saveState(), ids, items: [] };
  let waiting = parentsFirst(abilities.filter(mayAddData));
  // A create that fails may need an item that a later one makes, so it gets one more turn.
  for (let turn = 0; turn < 2; turn++) {
    const failed: Ability[] = [];
    const atStart = stock;
    for (const creator of waiting) {
      const next = await withItemsOf(creator, stock, runner);
      if (next === stock && requiredOf(creator).length > 0) failed.push(creator);
      stock = next;
    }
    waiting = stock === atStart ? [] : failed;
  }
  for (const item of stock.items.filter(({ creator }) => isModerated(creator, stock)))
    stock = await withApprovedItem(item, abilities, stock, runner);
  const posts = stock.items.filter((item) => item === firstOf(item.creator, stock)).flatMap(postIdOf);
  return stock.state(async (copy) => ({
    ...stock,
    unpublishedPosts: await copy.php(
      `return (object) WP_Abilities_Check_Site::add_unpublished(${php(posts)});`,
    ),
    state: await copy.save(),
  }));
}

export const firstOf = (creator: Ability, { items }: Stock): Item | undefined =>
  items.find((item) => item.creator === creator);

/** Settings with a key or a password count too, since a read can only leak a secret that has been stored. */
const storesSecret = (ability: Ability): boolean =>
  Object.keys(parametersOf(ability)).some(isSecretName) && !requiredOf(ability).some(isIdName);

const mayAddData = (ability: Ability): boolean =>
  ability.effect !== 'read' && (!managesItems(ability) || storesSecret(ability));

/** Puts `add-room` before `book-room`, which takes a `room_id`. */
function parentsFirst(creators: readonly Ability[]): Ability[] {
  const ordered = new Set<Ability>();
  const visit = (creator: Ability, path: readonly Ability[]): void => {
    if (ordered.has(creator) || path.includes(creator)) return;
    const needed = Object.keys(parametersOf(creator))
      .filter(isIdName)
      .flatMap((name) => singularWords(`x/${name}`));
    for (const other of creators)
      if (needed.includes(createdNoun(other) ?? '')) visit(other, [...path, creator]);
    ordered.add(creator);
  };
  const idCount = (creator: Ability) => requiredOf(creator).filter(isIdName).length;
  for (const creator of creators.toSorted((a, b) => idCount(a) - idCount(b))) visit(creator, []);
  return [...ordered];
}

/** Makes an item and, where the create offers drafts or private items, one of those too. */
async function withItemsOf(creator: Ability, stock: Stock, runner: Runner): Promise<Stock> {
  const inputsFor = ({ ids, items }: Stock, week: number) => {
    const parent = requiredOf(creator).some(isIdName) ? itemsNamedBy(creator.name, items)[0] : undefined;
    const references = new References(creator, ids, items, parent);
    return creationInputs(creator, references, { tag: String(items.length + 1), week });
  };
  const next = await withItem(creator, [...inputsFor(stock, 0), ...examplesOf(creator)], stock, runner);
  const hiding = unpublishing(creator);
  if (next === stock || Object.keys(hiding).length === 0) return next;
  const inputs = inputsFor(next, 1).map((input) => ({
    // Not as a child or an update of the first item.
    ...pickFields(asObject(input), (_, name) => !isIdName(name) || requiredOf(creator).includes(name)),
    ...hiding,
  }));
  return withItem(creator, inputs, next, runner);
}

const isModerated = (creator: Ability, { items }: Stock): boolean =>
  items.every((item) => item.creator !== creator || item.isUnpublished);

/** Where every new item waits for review, only an approved one shows what the public gets. */
async function withApprovedItem(
  model: Item,
  abilities: readonly Ability[],
  stock: Stock,
  runner: Runner,
): Promise<Stock> {
  const approver = abilities.find(
    (each) => publishesItems(each) && itemsNamedBy(each.name, stock.items)[0] === model,
  );
  if (!approver) return stock;
  const next = await withItem(model.creator, [inputLike(model, stock.items.length + 1)], stock, runner);
  const item = next.items[stock.items.length];
  if (!item) return stock;
  const [input] = madeUpInputs(approver, new References(approver, next.ids, next.items, item));
  return next.state(async (copy) => {
    const { edits } = await runner.on(copy, approver, ADMINISTRATOR, input);
    if (!edits.some(({ after }) => APPROVED.test(String(after)))) return stock;
    return { ...next, items: [...stock.items, { ...item, isUnpublished: false }], state: await copy.save() };
  });
}

async function withItem(
  creator: Ability,
  inputs: readonly unknown[],
  stock: Stock,
  runner: Runner,
): Promise<Stock> {
  for (const input of inputs) {
    const next = await stock.state(async (copy) => {
      const run = await runner.on(copy, creator, ADMINISTRATOR, input);
      if (!(isOk(run) || run.outcome === 'invalid-output') || run.edits.length === 0) return undefined;
      if (!onlyAddsData(creator, run)) return stock;
      const items = [...stock.items, itemFrom(creator, run)];
      return { ids: stock.ids, items, state: await copy.save(), earlier: stock };
    });
    if (next) return next;
  }
  return stock;
}

function onlyAddsData(creator: Ability, { edits }: Run): boolean {
  const whole = edits.filter(isWholeItem);
  if (!whole.every(isAddition)) return false;
  return whole.length > 0 || createsItems(creator) || isPublicForm(creator) || storesSecret(creator);
}
