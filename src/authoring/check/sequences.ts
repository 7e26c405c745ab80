import type { Ability } from '../../catalog/ability.js';
import type { SiteCopy } from '../../embedded/saved-state.js';
import { asObject, pickFields } from '../../util/json.js';
import { gotIn } from './access.js';
import { isOnlyTime } from './edits.js';
import { madeUpInputs, parametersOf, requiredOf } from './inputs.js';
import { type Item, inputLike, isChildOf, itemFrom, itemsNamedBy } from './items.js';
import { ADMINISTRATOR, hadEffect, isOk, isUntrusted, type Probes, type Run, SUBSCRIBER } from './model.js';
import { fullestInput, idParameterOf, OWNER_ROLES, type Probing, withId } from './probes.js';
import {
  dependantsOf,
  exemptsAdministrators,
  leadsTo,
  lockingStatesOf,
  saysOncePerUser,
} from './promises.js';
import { createsItems, isAboutSettings, removesItems, updatesItems } from './purpose.js';
import { isIdName, References } from './references.js';
import { firstOf } from './stock.js';

const MAX_FLAGS = 3;
/** These flags ask for an action, and are not stored. */
const COMMAND = /confirm|force|overwrite|apply|notify|send|clear|reset|remove|delete|regenerate/i;

/** The probes of a write that take several calls on one copy of the site. `own` is its run on a user's own item. */
export async function runSequences(probing: Probing, own: Run | undefined): Promise<Probes> {
  if (probing.trial.ability.effect === 'read') return {};
  return {
    neighbour: (await createAfterDelete(probing)) ?? (await besideAnotherItem(probing)),
    locked: await onLockedItem(probing, own),
    switchedOff: await switchingOff(probing),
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
  model: Item,
  tag: number,
  role = ADMINISTRATOR,
): Promise<Item | undefined> {
  const run = await runner.on(copy, model.creator, role, inputLike(model, tag));
  return isOk(run) && hadEffect(run) ? itemFrom(model.creator, run) : undefined;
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

/** Brings an item into a state that the description says is final, and then runs the ability on it. */
async function onLockedItem(probing: Probing, own: Run | undefined): Promise<Probes['locked']> {
  const { runner, stock, trial, best, abilities } = probing;
  const { ability, item: subject, runs } = trial;
  // What a create adds to, such as the poll of a vote.
  const item = subject?.creator === ability ? stock.items.find((each) => isChildOf(each, subject)) : subject;
  if (!item || item.creator === ability) return undefined;
  const owner = own && isOk(own) ? own.role : undefined;
  const role =
    owner ?? runs.findLast((run) => isUntrusted(run.role) && hadEffect(run))?.role ?? ADMINISTRATOR;
  const ways = lockingStatesOf(ability).flatMap((state) =>
    abilities
      .filter(
        (each) =>
          each.effect !== 'read' && each !== item.creator && itemsNamedBy(each.name, [item]).length > 0,
      )
      .map((setter) => {
        const [name] =
          Object.entries(parametersOf(setter)).find(([, schema]) => schema.enum?.includes(state)) ?? [];
        return { state, setter, choice: name && { [name]: state } };
      })
      .filter(({ setter, choice }) => choice || (setter !== ability && leadsTo(setter, state))),
  );
  const [way] = ways;
  if (!way || (role === ADMINISTRATOR && exemptsAdministrators(ability))) return undefined;
  return stock.state(async (copy) => {
    const other = await makeAnother(probing, copy, item, 91, owner);
    // An update that gives the status too would only move the item out of that state.
    const rest = pickFields(asObject(best.input), (_, name) => !(name in (way.choice || {})));
    const [input] = withId(ability, rest, item, other?.id);
    if (!other || !input) return undefined;
    const locking = { ...asObject(inputFor(way.setter, other, probing)), ...way.choice };
    const isLocked = hadEffect(await runner.on(copy, way.setter, ADMINISTRATOR, locking));
    return isLocked ? { state: way.state, run: await runner.on(copy, ability, role, input) } : undefined;
  });
}

/** `array_filter()` and `empty()` take false for a value that was not given. */
async function switchingOff({ runner, stock, trial }: Probing): Promise<Run[]> {
  const { ability, item } = trial;
  const full = updatesItems(ability) ? fullestInput(trial) : {};
  const ids = pickFields(full, (_, name) => isIdName(name));
  const flags = Object.keys(full).filter(
    (flag) =>
      full[flag] === true &&
      !COMMAND.test(flag) &&
      requiredOf(ability).every((name) => name === flag || name in ids),
  );
  const runs: Run[] = [];
  for (const flag of flags.slice(0, MAX_FLAGS))
    await stock.state(async (copy) => {
      const set = (value: boolean) => runner.on(copy, ability, ADMINISTRATOR, { ...ids, [flag]: value });
      const isStored = (await set(true)).edits.some((edit) => !isOnlyTime(edit));
      if (isStored || asObject(item?.creation.input)[flag] === true) runs.push(await set(false));
    });
  return runs;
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
  const isTouched = ({ record }: Item) =>
    best.edits.some(({ row }) => row.table === record?.row.table && row.name === record.row.name);
  return stock.items.filter(
    (child) =>
      isChildOf(item, child) &&
      child.nouns.some((noun) => dependantsOf(ability).includes(noun)) &&
      child.record &&
      !isTouched(child),
  );
}
