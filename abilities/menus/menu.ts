import { AdapterError } from '../../src/util/errors.js';
import { asStrings } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { createStep, type Plan, type PlannedStep, recordAfter, updateStep } from '../../src/writes/plan.js';
import type { StoredRecord } from '../../src/writes/record-type.js';
import { MENUS, MENUS_ROUTE } from '../records/menus.js';
import { fetchAll } from '../support/paging.js';

interface MenuFields {
  name?: string;
  locations?: string[];
}

/** The menu's own step is last. A location shows one menu, so any other that has it gives it up first. */
export async function planMenuSave(
  { id, ...fields }: MenuFields & { id: number | undefined },
  context: AbilityContext,
): Promise<PlannedStep[]> {
  const { locations = [] } = fields;
  const [menu, all] = await Promise.all([
    id ? context.records.read(MENUS, id) : undefined,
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

/** For a block theme's menu. */
export function planRename(navigation: StoredRecord, { name, locations }: MenuFields): Plan {
  if (locations)
    throw new AdapterError('invalid_arguments', 'A block theme has no locations. Nothing was changed.', {
      hint: `With wp/edit-blocks, set the attribute ref of a template part's navigation block to ${navigation.id}.`,
    });
  return {
    steps: [updateStep(navigation, { title: name })],
    result: ([outcome]) => ({ id: navigation.id, name: recordAfter(outcome).title }),
  };
}
