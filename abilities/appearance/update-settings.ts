import { asObject, isObject, type JsonObject, pickFields } from '../../src/util/json.js';
import { nearest } from '../../src/util/text.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { type Plan, type PlannedStep, updateStep } from '../../src/writes/plan.js';
import { SETTINGS, SETTINGS_ID } from '../records/settings.js';
import { isBlockTheme } from '../records/styles/index.js';
import { listThemeSettings, type ThemeSetting } from '../records/theme-settings.js';
import { hasCompanion, requireCompanion } from '../support/companion.js';
import { invalid, notApplicable, refusal } from '../support/refusal.js';
import { mayRead } from '../support/type-groups.js';
import { choicesOf, type Look, MAIN_COLOR, readLook } from './look.js';
import { COLOR } from './main-color.js';

/** These are saved as wp/update-settings saves them, with its checks. */
const SITE_SETTINGS: ReadonlyMap<unknown, string> = new Map([
  ['blogname', 'title'],
  ['blogdescription', 'description'],
  ...['site_icon', 'show_on_front', 'page_on_front', 'page_for_posts'].map((name) => [name, name] as const),
]);

export async function planSettings(given: JsonObject, context: AbilityContext): Promise<Plan> {
  const look = await readLook(context);
  const isOwn = (id: string) =>
    look.settings.some((setting) => setting.id === id && look.themeColors.every(({ name }) => name !== id));
  const isMain = (id: string) => /^main_colou?r$/.test(id) && !isOwn(id);
  const isBuilders = (id: string) =>
    look.palettes.some(({ colors }) => colors.some((color) => color.id === id));
  const colors = pickFields(given, (_, id) => isMain(id) || isBuilders(id));
  for (const [id, color] of Object.entries(colors))
    if (!COLOR.test(String(color))) throw invalid(`${id} is a colour, such as #b5442e`);
  const main = Object.entries(colors).find(([id]) => isMain(id))?.[1] as string | undefined;

  const ofSite = Object.entries(given).flatMap(([id, value]) =>
    SITE_SETTINGS.has(id) ? [[SITE_SETTINGS.get(id), value]] : [],
  );
  const ids = Object.keys(given).filter((id) => !(id in colors) && !SITE_SETTINGS.has(id));
  const settings = await findSettings(ids, look, context);
  const steps: PlannedStep[] = [
    ...settings.map((setting) => updateStep(setting, { value: newValue(setting, given[setting.id]) })),
    ...(ofSite.length > 0
      ? [updateStep(await context.records.read(SETTINGS, SETTINGS_ID), Object.fromEntries(ofSite))]
      : []),
    ...(main === undefined ? [] : look.themeColors.map((place) => place.change(main))),
    ...look.palettes.flatMap((palette) => {
      const own = {
        ...(main !== undefined && { [palette.main]: main }),
        ...pickFields(colors, (_, id) => isBuilders(id)),
      };
      return Object.keys(own).length > 0 ? palette.change(own) : [];
    }),
  ];
  if (main !== undefined && look.themeColors.some(({ name }) => ids.includes(name)))
    throw invalid(`${MAIN_COLOR} changes the palette, so give one of the two`);
  return {
    steps,
    delegated: true,
    notes: main === undefined ? paletteNotes(ids, look) : await mainColorNotes(look, context),
    result(outcomes) {
      const stored = outcomes
        .slice(0, settings.length)
        .map(({ step, after }) => [step.id, after?.fields.value]);
      return { settings: { ...given, ...Object.fromEntries(stored) } };
    },
  };
}

/** A theme may make a setting only when it is asked for, so those that the list lacks are asked for by id. */
async function findSettings(
  ids: readonly string[],
  look: Look,
  context: AbilityContext,
): Promise<ThemeSetting[]> {
  const unlisted = ids.filter((id) => !look.settings.some((setting) => setting.id === id));
  const all = [...look.settings, ...(unlisted.length > 0 ? await listThemeSettings(context, unlisted) : [])];
  return ids.map((id) => {
    const setting = all.find((each) => each.id === id);
    if (setting) return setting;
    const known = all.filter(({ type }) => mayRead(type, context)).map((each) => String(each.id));
    const meant = known.find((each) => each.endsWith(`[${id}]`)) ?? nearest(id, known);
    throw refusal(
      'setting_not_found',
      `The Customizer has no setting ${JSON.stringify(id)} that this user may change`,
      `${meant ? `The nearest is ${meant}. ` : ''}wp/list-theme-settings gives the ids.`,
    );
  });
}

function newValue(setting: ThemeSetting, value: unknown): unknown {
  const stored = setting.fields.value;
  if (value === null) return setting.restoreWith ? stored : null;
  const choices = choicesOf(setting);
  if (choices && !choices.includes(String(value)))
    throw invalid(`${setting.id} is one of ${choices.slice(0, 50).join(', ')}`);
  // Many themes store any value unchecked, and then fail as they print it.
  const isCompound = (each: unknown) => typeof each === 'object' && each !== null;
  if (stored && isCompound(stored) !== isCompound(value))
    throw invalid(
      `${setting.id} has another form`,
      `Give it as it is stored: ${JSON.stringify(stored).slice(0, 300)}`,
    );
  return merged(stored, value);
}

const merged = (stored: unknown, given: unknown): unknown =>
  isObject(stored) && isObject(given)
    ? {
        ...stored,
        ...Object.fromEntries(
          Object.entries(given).map(([key, value]) => [key, merged(asObject(stored)[key], value)]),
        ),
      }
    : given;

async function mainColorNotes({ themeColors, palettes }: Look, context: AbilityContext): Promise<string[]> {
  if (themeColors.length > 0)
    return [
      'Other colours, such as that of a link under the pointer, and colours set on single elements stay as they are.',
    ];
  const isOutOfReach = !hasCompanion(context, 'theme-settings') && !(await isBlockTheme(context));
  if (palettes.length === 0) {
    if (isOutOfReach) requireCompanion(context, 'theme-settings', 'customize.php');
    throw notApplicable(
      'The theme has no setting that is known to be its main colour',
      'Search wp/list-theme-settings for color, or use wp/update-custom-css.',
    );
  }
  return [
    isOutOfReach
      ? `Only the page builder's colour changes. The theme's own needs the companion plugin, or a person at ${context.site.adminUrl}customize.php.`
      : "Only the page builder's colour changes, since the theme has no setting that is known to be its main colour.",
  ];
}

function paletteNotes(ids: readonly string[], { themeColors, palettes }: Look): string[] {
  const others = themeColors.filter(({ name }) => !ids.includes(name)).length;
  return others < themeColors.length && others + palettes.length > 0
    ? [`The site keeps its main colour in more places than this. The setting ${MAIN_COLOR} changes them all.`]
    : [];
}
