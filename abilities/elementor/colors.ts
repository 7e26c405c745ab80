import { asObject, type JsonObject, valueAt } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { updateStep } from '../../src/writes/plan.js';
import type { Palette } from '../documents/format.js';
import { can, unlessMissing } from '../support/rest.js';
import { mayRead } from '../support/type-groups.js';
import { ELEMENTOR_STORAGE } from './storage.js';

const SETTINGS = 'meta._elementor_page_settings';
const LISTS = ['system_colors', 'custom_colors'];
/** A kit stores these only once someone changes one of them, and then it must store all four. */
const SYSTEM_COLORS = [
  { _id: 'primary', title: 'Primary', color: '#6EC1E4' },
  { _id: 'secondary', title: 'Secondary', color: '#54595F' },
  { _id: 'text', title: 'Text', color: '#7A7A7A' },
  { _id: 'accent', title: 'Accent', color: '#61CE70' },
];

/** Elementor's global colours, which are settings of its active kit. Only an administrator can read the kit. */
export async function readPalette(context: AbilityContext): Promise<Palette | undefined> {
  const type = context.records.type(`post:${ELEMENTOR_STORAGE.designType}`);
  const pack = context.site.packs.find(({ slug }) => slug === 'elementor');
  if (
    !type ||
    !pack ||
    context.caller.isPluginOff(pack) ||
    !mayRead(type, context) ||
    !can(context, 'manage_options')
  )
    return undefined;
  const answer = await context.rest
    .request({ route: '/elementor/v1/settings/elementor_active_kit' })
    .catch(unlessMissing);
  const id = Number(valueAt(answer?.body, 'data.value'));
  const kit = id ? await context.records.read(type, id).catch(unlessMissing) : undefined;
  if (!kit) return undefined;
  const settings: JsonObject = { system_colors: SYSTEM_COLORS, ...asObject(kit.fields[SETTINGS]) };
  const listed = (list: string) => Object.values(settings[list] ?? []).map(asObject);
  return {
    main: 'elementor_color_primary',
    colors: LISTS.flatMap(listed).map(({ _id, title, color }) => ({
      id: `elementor_color_${_id}`,
      label: `Elementor's global colour "${title}"`,
      value: String(color ?? ''),
    })),
    change(colors) {
      const changed = (entry: JsonObject) => ({
        ...entry,
        color: colors[`elementor_color_${entry._id}`] ?? entry.color,
      });
      const lists = LISTS.filter((list) => list in settings).map((list) => [list, listed(list).map(changed)]);
      return updateStep(kit, { [SETTINGS]: { ...settings, ...Object.fromEntries(lists) } });
    },
  };
}
