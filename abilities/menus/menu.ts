import type { PlanContext, Step } from '../../src/catalog/plan.js';
import { createStep, updateStep } from '../../src/plans/steps.js';
import { asStrings } from '../../src/util/json.js';
import { MENUS, MENUS_ROUTE } from '../records/menus.js';
import { fetchAll } from '../support/paging.js';

/** The menu's own step is last. A location shows one menu, so any other that has it gives it up first. */
export async function planMenuSave(
  { id, ...fields }: { id?: number; name?: string; locations?: string[] },
  context: PlanContext,
): Promise<Step[]> {
  const { locations = [] } = fields;
  const [menu, all] = await Promise.all([
    id ? context.read(MENUS, id) : undefined,
    locations.length > 0 ? fetchAll(context.rest, MENUS.shape, MENUS_ROUTE, {}) : undefined,
  ]);
  const others = (all?.items ?? []).map(MENUS.toRecord).filter((other) => other.id !== id);
  return [
    ...others.map((other) =>
      updateStep(other, {
        locations: asStrings(other.fields.locations).filter((each) => !locations.includes(each)),
      }),
    ),
    menu ? updateStep(menu, fields) : createStep(MENUS, fields),
  ];
}
