import { asObject, isObject, parseJson, valueAt } from '../../src/util/json.js';
import { identifierWords } from '../../src/util/text.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { type PlannedStep, updateStep } from '../../src/writes/plan.js';
import { activeStyles, isBlockTheme, readThemeDefaults, STYLES } from '../records/styles/index.js';
import { mergeStyles } from '../records/styles/merge.js';
import type { ThemeSetting } from '../records/theme-settings.js';
import { mayRead } from '../support/type-groups.js';

/** One place that holds the site's main colour. */
export interface ColorPlace {
  readonly name: string;
  readonly color: string;
  change(color: string): PlannedStep;
}

export const COLOR = /^(#([\da-f]{3,4}|[\da-f]{6}|[\da-f]{8})|(rgb|hsl)a?\([\d\s.,%/]+\))$/i;
/** What themes call their main colour, the surest first. */
const NAMES = [/^primary/, /^(brand|main)/, /^accent/, /^theme/, /^links?\b/];

/** Where the active theme keeps its main colour: its global styles, its palettes, or else one setting of that name. */
export async function mainColorOfTheme(
  settings: readonly ThemeSetting[],
  context: AbilityContext,
): Promise<ColorPlace[]> {
  if (await isBlockTheme(context)) return mayRead(STYLES, context) ? inGlobalStyles(context) : [];
  const own = settings.filter(({ details }) => details.place === 'theme');
  const palettes = own.filter(({ id }) => /palette|global.colou?rs/i.test(String(id))).flatMap(inPalette);
  if (palettes.length > 0) return palettes;
  const colors = own.filter(
    ({ id, title, fields: { value } }) =>
      /colou?r/i.test(`${id} ${title}`) && (COLOR.test(String(value)) || !value),
  );
  const setting = mainAmong(colors, ({ id, title }) =>
    [title, ...wordsAfterPrefix(String(id))].filter((name) => /^\w+( colou?r)?$/i.test(name)),
  );
  if (!setting) return [];
  return [
    {
      name: String(setting.id),
      color: String(setting.fields.value ?? ''),
      change: (value) => updateStep(setting, { value }),
    },
  ];
}

/** `acme_settings[accent_color]` and `acme_accent_color` both give "accent color". */
const wordsAfterPrefix = (id: string): string[] => [
  identifierWords(id)
    .slice(-2)
    .join(' ')
    .replace(/^.*(?<!colou?r)$/, ''),
];

function mainAmong<Item>(
  items: readonly Item[],
  namesOf: (item: Item) => readonly unknown[],
): Item | undefined {
  const named = (pattern: RegExp) =>
    items.find((item) => namesOf(item).some((name) => pattern.test(String(name ?? '').toLowerCase())));
  return NAMES.map(named).find(Boolean);
}

/** A palette is a list of colours, or of objects with a colour and a name. Some themes store it as JSON. */
function inPalette(setting: ThemeSetting): ColorPlace[] {
  const { value: stored } = setting.fields;
  const read = (): unknown => (typeof stored === 'string' ? parseJson(stored) : structuredClone(stored));
  const color = mainSlotIn(read())?.color;
  if (!color) return [];
  const change = (next: string) => {
    const value = read();
    mainSlotIn(value)?.set(next);
    return updateStep(setting, { value: typeof stored === 'string' ? JSON.stringify(value) : value });
  };
  return [{ name: String(setting.id), color, change }];
}

/** Where a value holds several palettes, one of its members names the one in use. */
function mainSlotIn(
  value: unknown,
  inUse: readonly unknown[] = [],
): { color: string; set(color: string): void } | undefined {
  if (Array.isArray(value)) {
    const entries = value.filter((entry) => COLOR.test(String(isObject(entry) ? entry.color : entry)));
    const entry = mainAmong(entries.filter(isObject), ({ slug, name, id }) => [slug, name, id]) ?? entries[0];
    if (entry === undefined) return undefined;
    const [owner, key] = isObject(entry) ? [entry, 'color'] : [value, value.indexOf(entry)];
    return { color: Reflect.get(owner, key), set: (color) => void Reflect.set(owner, key, color) };
  }
  const members = Object.entries(asObject(value));
  const active = [
    ...inUse,
    ...members.flatMap(([key, name]) => (/^(active|current|selected)/i.test(key) ? [name] : [])),
  ];
  const rank = ([key]: [string, unknown]) =>
    Number(active.includes(key)) * 2 + Number(/^(palettes?|colou?rs)$/.test(key));
  return members
    .toSorted((a, b) => rank(b) - rank(a))
    .map(([, member]) => mainSlotIn(member, active))
    .find(Boolean);
}

async function inGlobalStyles(context: AbilityContext): Promise<ColorPlace[]> {
  const [own, theme] = await Promise.all([activeStyles(context), readThemeDefaults(context)]);
  const palette =
    own.fields['settings.color.palette.theme'] ?? valueAt(theme.settings, 'color.palette.theme');
  const preset = mainAmong(Object.values(palette ?? []).map(asObject), ({ slug, name }) => [slug, name]);
  if (!preset) return [];
  const change = (color: string): PlannedStep => {
    const settings = { color: { palette: [{ slug: preset.slug, color }] } };
    // One colour is a plain write, as it is on a classic theme.
    return { ...updateStep(own, mergeStyles(own.fields, { settings }, theme.settings)), effect: 'write' };
  };
  return [{ name: `the palette's ${preset.slug}`, color: String(preset.color), change }];
}
