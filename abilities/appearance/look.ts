import type { AbilityContext } from '../../src/writes/context.js';
import type { Palette } from '../documents/format.js';
import { FORMATS } from '../documents/formats.js';
import { listThemeSettings, type ThemeSetting } from '../records/theme-settings.js';
import { hasCompanion } from '../support/companion.js';
import { type ColorPlace, mainColorOfTheme } from './main-color.js';

export const MAIN_COLOR = 'main_color';

/** All that the theme settings' abilities offer. Without the companion, there are only the colours. */
export interface Look {
  readonly settings: readonly ThemeSetting[];
  readonly palettes: readonly Palette[];
  readonly themeColors: readonly ColorPlace[];
}

export async function readLook(context: AbilityContext): Promise<Look> {
  const [settings, palettes] = await Promise.all([
    hasCompanion(context, 'theme-settings') ? listThemeSettings(context) : [],
    Promise.all(FORMATS.map((format) => format.readPalette?.(context))),
  ]);
  return {
    settings,
    palettes: palettes.filter((palette) => palette !== undefined),
    themeColors: await mainColorOfTheme(settings, context),
  };
}

/** The values that a setting can have. Controls use `choices` for other things too, so its own value must be among them. */
export function choicesOf({ fields: { value }, details: { choices } }: ThemeSetting): string[] | undefined {
  const values = Object.keys(choices);
  return typeof value !== 'object' && values.includes(String(value)) ? values : undefined;
}
