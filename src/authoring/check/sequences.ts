import type { Ability } from '../../catalog/ability.js';
import type { SiteCopy } from '../../embedded/saved-state.js';
import { asObject, pickFields } from '../../util/json.js';
import { gotIn } from './access.js';
import { textsOf } from './answers.js';
import { madeUpInputs, parametersOf, requiredOf } from './inputs.js';
import { type Item, isChildOf, itemFrom, itemsNamedBy } from './items.js';
import { ADMINISTRATOR, hadEffect, isOk, type Probes, type Run, SUBSCRIBER } from './model.js';
import { fullestInput, idParameterOf, OWNER_ROLES, type Probing, withId } from './probes.js';
import { dependantsOf, leadsTo, lockingStateOf, saysOncePerUser } from './promises.js';
import { createsItems, isAboutSettings, removesItems } from './purpose.js';
import { isIdName, References } from './references.js';
import { firstOf } from './stock.js';

/** The probes of a write that take several calls on one copy of the site. `own` is its run on a user's own item. */
export async function runSequences(probing: Probing, own: Run | undefined): Promise<Probes> {
  if (probing.trial.ability.effect === 'read') return {};
  return {
    neighbour: (await createAfterDelete(probing)) ?? (await besideAnotherItem(probing)),
    locked: await onLockedItem(probing, own && isOk(own) ? own.role : ADMINISTRATOR),
    second: await secondTime(probing),
    mixed: await withMixedIds(probing),
    oneSetting: await oneSetting(probing),
    orphans: orphansOf(probing),
  };
}

/** Makes an item like the given one, with texts of its own. */
async function makeAnother(
  { runner }: Probing,
  copy: SiteCopy,
  { creator, creation }: Item,
  tag: number,
  role = ADMINISTRATOR,
): Promise<Item | undefined> {
  const input = JSON.parse(JSON.stringify(creation.input ?? {}).replace(/(sample|reader)\d+/g, `$1${tag}`));
  const run = await runner.on(copy, creator, role, input);
  return isOk(run) && hadEffect(run) ? itemFrom(creator, run) : undefined;
}

const inputFor = (ability: Ability, item: Item, { stock }: Probing): unknown =>
  madeUpInputs(ability, new References(ability, stock.ids, stock.items, item))[0];

/** A statement without the item's ID in its condition changes the other items too. */
async function besideAnotherItem(probing: Probing): Promise<Probes['neighbour']> {
  const { runner, stock, trial, best } = probing;
  const { ability, item } = trial;
  if (!item || !hadEffect(best) || idParameterOf(ability, best.input, item) === undefined) return undefined;
  return stock.state(async (copy) => {
    const other = await makeAnother(probing, copy, item, 91);
    return other && { item: other, run: await runner.on(copy, ability, ADMINISTRATOR, best.input) };
  });
}

/** An ID that is made by counting the items is given twice, once an earlier item has been deleted. */
async function createAfterDelete(probing: Probing): Promise<Probes['neighbour']> {
  const { runner, stock, trial, abilities } = probing;
  const first = createsItems(trial.ability) ? firstOf(trial.ability, stock) : undefined;
  const remover = abilities.find(
    (each) =>
      first &&
      removesItems(each) &&
      itemsNamedBy(each.name, stock.items)[0] === first &&
      idParameterOf(each, inputFor(each, first, probing), first) !== undefined,
  );
  if (!first || !remover) return undefined;
  return stock.state(async (copy) => {
    const second = await makeAnother(probing, copy, first, 91);
    await runner.on(copy, remover, ADMINISTRATOR, inputFor(remover, first, probing));
    const third = await makeAnother(probing, copy, first, 92);
    return second && third && { item: second, run: third.creation };
  });
}

/** Brings an item into the state that the description says is final, and then runs the ability on it. */
async function onLockedItem(probing: Probing, role: string): Promise<Run | undefined> {
  const { runner, stock, trial, best, abilities } = probing;
  const { ability, item } = trial;
  const state = lockingStateOf(ability);
  if (!state || !item) return undefined;
  const choiceIn = (each: Ability) =>
    Object.entries(parametersOf(each)).find(([, { enum: choices }]) => choices?.includes(state))?.[0];
  const setter = abilities.find(
    (each) =>
      each.effect !== 'read' &&
      each !== item.creator &&
      itemsNamedBy(each.name, [item]).length > 0 &&
      (leadsTo(each, state) || choiceIn(each)),
  );
  if (!setter) return undefined;
  return stock.state(async (copy) => {
    const own = await makeAnother(probing, copy, item, 91, role);
    const [input] = withId(ability, best.input, item, own?.id);
    if (!own || !input) return undefined;
    const choice = choiceIn(setter);
    const locking = { ...asObject(inputFor(setter, own, probing)), ...(choice && { [choice]: state }) };
    const isLocked = hadEffect(await runner.on(copy, setter, ADMINISTRATOR, locking));
    return isLocked ? runner.on(copy, ability, role, input) : undefined;
  });
}

async function secondTime({ runner, stock, trial: { ability, runs } }: Probing): Promise<Run | undefined> {
  const first = runs.find((run) => run.role === SUBSCRIBER && isOk(run) && hadEffect(run));
  if (!first || !saysOncePerUser(ability)) return undefined;
  return stock.state(async (copy) => {
    await runner.on(copy, ability, SUBSCRIBER, first.input);
    return runner.on(copy, ability, SUBSCRIBER, first.input);
  });
}

/** A permission callback may check only the first ID of a list, or only the parent of the item that is changed. */
async function withMixedIds(probing: Probing): Promise<Run[]> {
  const { runner, stock, trial, best } = probing;
  const { ability, item, runs } = trial;
  const given = asObject(best.input);
  const names = requiredOf(ability).filter(isIdName);
  const chosen = names.filter((name) => names.length > 1 || Array.isArray(given[name]));
  const refused = OWNER_ROLES.filter((role) => !runs.some((run) => run.role === role && gotIn(run, trial)));
  const mixed: Run[] = [];
  for (const name of chosen) {
    const model = itemsNamedBy(`x/${name}`, stock.items)[0] ?? item;
    for (const role of model ? refused : [])
      await stock.state(async (copy) => {
        const own = await makeAnother(probing, copy, model as Item, 91, role);
        const value = Array.isArray(given[name]) ? [own?.id, ...given[name]] : own?.id;
        if (own) mixed.push(await runner.on(copy, ability, role, { ...given, [name]: value }));
      });
  }
  return mixed;
}

/** Settings are no item that a create has made, so a first call stores the values that the second should keep. */
async function oneSetting({ runner, stock, trial }: Probing): Promise<Probes['oneSetting']> {
  const { ability } = trial;
  const all = fullestInput(trial);
  const [first, second] = Object.keys(all).filter((name) => !requiredOf(ability).includes(name));
  if (!isAboutSettings(ability) || !second) return undefined;
  const one = pickFields(all, (_, name) => name === first || requiredOf(ability).includes(name));
  return stock.state(async (copy) => ({
    full: await runner.on(copy, ability, ADMINISTRATOR, all),
    run: await runner.on(copy, ability, ADMINISTRATOR, one),
  }));
}

function orphansOf({ stock, trial: { ability, item }, best }: Probing): Item[] {
  if (!item || !removesItems(ability) || !hadEffect(best)) return [];
  const touched = JSON.stringify(best.edits.map(({ row }) => row.before)).toLowerCase();
  return stock.items.filter(
    (child) =>
      isChildOf(item, child) &&
      child.nouns.some((noun) => dependantsOf(ability).includes(noun)) &&
      textsOf(child).length > 0 &&
      !textsOf(child).some(([, text]) => touched.includes(text)),
  );
}
