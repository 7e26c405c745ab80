import type { Ability } from '../../catalog/ability.js';
import type { WithCopy } from '../../embedded/saved-state.js';
import { parseJson } from '../../schema/json.js';
import { asObject, isObject, type JsonObject, pickFields } from '../../util/json.js';
import { gotIn } from './access.js';
import { longestList } from './answers.js';
import { parametersOf, requiredOf } from './inputs.js';
import { type Item, itemFrom, postTypeOf } from './items.js';
import {
  ADMINISTRATOR,
  hadEffect,
  isOk,
  isUntrusted,
  type Probes,
  type Run,
  SUBSCRIBER,
  type Trial,
  VISITOR,
} from './model.js';
import { isSecretName } from './purpose.js';
import { isIdName, isOfWordPress } from './references.js';
import type { Runner } from './runner.js';
import type { Stock } from './stock.js';

/** class-run-recorder.php looks for its start in each query. */
const MARKUP = "probe'probe <img src=x onerror=probe()>";
export const STORED_MARKUP = /<img[^>]* onerror=/;
const MISSING_ID = 987654;
/** More than the 100 items that WordPress allows on one page. */
export const MANY_ITEMS = 250;
const LARGE_AMOUNT = 5000;
const MAX_FIELDS = 4;
const DRY_RUN = /^(dry_?run|preview|simulate)$/i;
const AMOUNT = /(^|_)(quantity|qty|amount|points|credits|seats|guests|tickets|price|hours)$/;
/** The roles that may not post unfiltered HTML, the least trusted first. */
export const FILTERED_ROLES = [VISITOR, SUBSCRIBER, 'contributor', 'author'];

/** The roles that may be limited to their own items. */
export const OWNER_ROLES = [SUBSCRIBER, 'contributor', 'author'];

/** An ability that has worked, and where. */
export interface Probing {
  readonly runner: Runner;
  readonly stock: Stock;
  readonly trial: Trial;
  /** All that the plugin has. */
  readonly abilities: readonly Ability[];
  /** The administrator's run that got furthest. */
  readonly best: Run;
  /** The site with many items. Undefined if the plugin made none. */
  crowded(): Promise<WithCopy | undefined>;
}

export async function runProbes(probing: Probing): Promise<Probes> {
  const { runner, stock, trial, best } = probing;
  const { ability, item } = trial;
  const run = (inputs: readonly unknown[]) => runner.each(stock.state, ability, ADMINISTRATOR, inputs);
  const runWithId = async (id: unknown) => (await run(withId(ability, best.input, item, id)))[0];
  const type = item && postTypeOf(item);
  const isWrite = ability.effect !== 'read';
  return {
    missing: await runWithId(MISSING_ID),
    otherType: isWrite && type && !isOfWordPress(type) ? await runWithId(stock.ids.page) : undefined,
    partial: isWrite && item ? await run(partialInputs(trial)) : [],
    markup: await withMarkup(probing),
    own: await onOwnItem(probing),
    dryRun: isWrite && hadEffect(best) ? (await run(dryRunInputs(ability, best)))[0] : undefined,
    negative: isWrite ? await withNegativeAmount(probing) : undefined,
    excessive: isWrite && hadEffect(best) ? (await run(excessiveInputs(ability, best)))[0] : undefined,
    ...(!isWrite && (await onCrowdedSite(probing))),
  };
}

/** The parameter that says which item an input is about. */
export function idParameterOf(ability: Ability, input: unknown, item: Item | undefined): string | undefined {
  const given = asObject(input);
  const names = [...requiredOf(ability), ...Object.keys(given).filter((name) => /^id$/i.test(name))];
  const holdsItsId = (name: string) => item?.id !== undefined && String(given[name]) === String(item.id);
  return (
    names.find((name) => holdsItsId(name) && (isIdName(name) || typeof item?.id === 'string')) ??
    names.find(isIdName)
  );
}

/** The input with another item's ID, as a list of one. Empty if it takes no ID. */
export function withId(ability: Ability, input: unknown, item: Item | undefined, id: unknown): JsonObject[] {
  const name = idParameterOf(ability, input, item);
  if (name === undefined || id === undefined) return [];
  const old = asObject(input)[name];
  const value = Array.isArray(old) ? [id] : typeof old === 'string' ? String(id) : id;
  return [{ ...asObject(input), [name]: value }];
}

export function fullestInput({ runs }: Trial): JsonObject {
  const inputs = runs
    .filter((run) => run.role === ADMINISTRATOR && isOk(run))
    .map(({ input }) => asObject(input));
  return inputs.toSorted((a, b) => Object.keys(b).length - Object.keys(a).length)[0] ?? {};
}

/** Two inputs with one optional field each, so that every field is left out at least once. */
function partialInputs(trial: Trial): JsonObject[] {
  const full = fullestInput(trial);
  const isKept = (name: string) => requiredOf(trial.ability).includes(name) || isIdName(name);
  const optional = Object.keys(full).filter((name) => !isKept(name));
  if (optional.length < 2) return [];
  return optional.slice(0, 2).map((chosen) => pickFields(full, (_, name) => isKept(name) || name === chosen));
}

function dryRunInputs(ability: Ability, { input }: Run): JsonObject[] {
  const [name] =
    Object.entries(parametersOf(ability)).find(
      ([each, { type }]) => DRY_RUN.test(each) && type === 'boolean',
    ) ?? [];
  return name ? [{ ...asObject(input), [name]: true }] : [];
}

function excessiveInputs(ability: Ability, { input }: Run): JsonObject[] {
  const [name, schema] =
    Object.entries(parametersOf(ability)).find(
      ([each, { type }]) => AMOUNT.test(each) && type === 'integer',
    ) ?? [];
  return name
    ? [{ ...asObject(input), [name]: Math.min(schema?.maximum ?? LARGE_AMOUNT, LARGE_AMOUNT) }]
    : [];
}

async function withNegativeAmount({
  runner,
  stock,
  trial: { ability, runs },
}: Probing): Promise<Run | undefined> {
  const usual = runs.findLast((run) => isUntrusted(run.role) && isOk(run) && run.edits.length > 0);
  const [name] =
    Object.entries(parametersOf(ability)).find(
      ([each, { type, minimum }]) =>
        AMOUNT.test(each) && /^(integer|number)$/.test(String(type)) && minimum === undefined,
    ) ?? [];
  if (!usual || !name) return undefined;
  return (await runner.each(stock.state, ability, usual.role, [{ ...asObject(usual.input), [name]: -3 }]))[0];
}

/** As the least trusted role that gets in. If one field makes it refuse the whole input, each is tried alone. */
async function withMarkup({ runner, stock, trial, best }: Probing): Promise<Run[]> {
  const { ability, runs } = trial;
  if (!isObject(best.input)) return [];
  const base = ability.effect === 'read' ? best.input : fullestInput(trial);
  const fields = Object.entries(parametersOf(ability))
    .filter(
      ([name, { type, enum: choices, format }]) =>
        type === 'string' && !choices && !format && !isSecretName(name),
    )
    .map(([name]) => name)
    .sort((a, b) => Number(/^sample/.test(String(base[b]))) - Number(/^sample/.test(String(base[a]))));
  if (fields.length === 0) return [];
  const works = (role: string) =>
    runs.some((run) => run.role === role && isOk(run) && (ability.effect === 'read' || hadEffect(run)));
  const role = FILTERED_ROLES.find(works) ?? ADMINISTRATOR;
  const inputWith = (names: readonly string[]) => ({
    ...base,
    ...Object.fromEntries(names.map((name) => [name, MARKUP])),
  });
  const all = await runner.each(stock.state, ability, role, [inputWith(fields)]);
  if (fields.length === 1 || all.some((run) => isOk(run) || run.unescaped)) return all;
  return runner.each(
    stock.state,
    ability,
    role,
    fields.slice(0, MAX_FIELDS).map((name) => inputWith([name])),
  );
}

/** Tells a check of ownership from a check of capability: only the first lets a refused user in with their own item. */
async function onOwnItem({ runner, stock, trial, best }: Probing): Promise<Run | undefined> {
  const { ability, item, runs } = trial;
  if (!item || idParameterOf(ability, best.input, item) === undefined) return undefined;
  let before = stock;
  while (before.earlier && before.items.includes(item)) before = before.earlier;
  for (const role of OWNER_ROLES) {
    const theirs = runs.filter((run) => run.role === role);
    if (theirs.length === 0 || theirs.some((run) => gotIn(run, trial))) continue;
    const run = await before.state(async (copy) => {
      const creation = await runner.on(copy, item.creator, role, item.creation.input);
      const [input] = isOk(creation)
        ? withId(ability, best.input, item, itemFrom(item.creator, creation).id)
        : [];
      return input && runner.on(copy, ability, role, input);
    });
    // An author may be able to do what a contributor cannot, such as publish.
    if (run && (role !== 'contributor' || isOk(run))) return run;
  }
  return undefined;
}

export const PAGE_SIZE = 5;

export const pageSizeParameterOf = (ability: Ability): string | undefined =>
  Object.keys(parametersOf(ability)).find((name) =>
    /^(limit|(posts_)?per_?page|page_?size|max_results)$/i.test(name),
  );

/** Only a read that has returned a list is worth the time that many items take. */
async function onCrowdedSite({
  runner,
  trial: { ability },
  best,
  crowded,
}: Probing): Promise<Pick<Probes, 'crowded' | 'nextPage'>> {
  const state = /\[\s*[{\]]/.test(best.answer) && (await crowded());
  if (!state) return {};
  const pageSize = pageSizeParameterOf(ability);
  const input = pageSize ? { ...asObject(best.input), [pageSize]: PAGE_SIZE } : best.input;
  const [first] = await runner.each(state, ability, ADMINISTRATOR, [input]);
  const isFull = longestList(parseJson(first?.answer ?? '')) >= PAGE_SIZE;
  const second =
    isFull && parametersOf(ability).page?.type === 'integer' ? [{ ...asObject(input), page: 2 }] : [];
  return { crowded: first, nextPage: (await runner.each(state, ability, ADMINISTRATOR, second))[0] };
}
