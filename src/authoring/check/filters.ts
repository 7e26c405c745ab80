import { asObject, type JsonObject } from '../../util/json.js';
import { fieldsShown } from './answers.js';
import { parametersOf, SEARCH } from './inputs.js';
import { ADMINISTRATOR, type FilterProbe, isOk } from './model.js';
import { idParameterOf, type Probing } from './probes.js';

const EVERY_CHOICE = /^(any|all|)$/;

/** Runs a list that shows an item with filters that should leave this item out, and with page 1, which should not. */
export async function withFilters({ runner, stock, trial }: Probing): Promise<FilterProbe[]> {
  const { ability, item, runs } = trial;
  if (!item || ability.effect !== 'read') return [];
  const base = runs.find(
    (run) => run.role === ADMINISTRATOR && isOk(run) && fieldsShown(item, run).length > 0,
  );
  if (!base || idParameterOf(ability, base.input, item) !== undefined) return [];
  const filters = Object.entries(parametersOf(ability)).flatMap(
    ([name, { type, minimum, enum: choices }]): (readonly [string, unknown])[] => {
      if (SEARCH.test(name) && type === 'string' && !choices) return [[name, 'xylophone'] as const];
      if (name === 'page' && type === 'integer' && minimum !== 0) return [[name, 1] as const];
      const own = item.fields[name];
      const other = choices?.find((choice) => choice !== own && !EVERY_CHOICE.test(String(choice)));
      return other !== undefined && choices?.includes(own) ? [[name, other] as const] : [];
    },
  );
  const inputs = filters.map(([name, value]): JsonObject => ({ ...asObject(base.input), [name]: value }));
  const filtered = await runner.each(stock.state, ability, ADMINISTRATOR, inputs);
  return filtered.map((run, index) => ({ run, parameter: String(filters[index]?.[0]) }));
}
