import { asObject, type JsonObject } from '../../src/util/json.js';
import { clip, identifierWords } from '../../src/util/text.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { ThemeSetting } from '../records/theme-settings.js';
import { hasCompanion, requireCompanion } from '../support/companion.js';
import { filterByWords } from '../support/filter.js';
import { type Paging, pageFrom } from '../support/paging.js';
import { plainText } from '../support/text.js';
import { mayRead } from '../support/type-groups.js';
import { choicesOf, type Look, MAIN_COLOR, readLook } from './look.js';

const MOST_CHOICES = 30;
const DESCRIPTION_LENGTH = 120;
/** A longer value is shown only when its setting is searched for by its id. */
const VALUE_LENGTH = 1500;

export async function listSettings(
  { search, ...paging }: Paging & { search?: string },
  context: AbilityContext,
): Promise<JsonObject> {
  const look = await readLook(context);
  const settings = look.settings.filter(({ type }) => mayRead(type, context));
  // Texts come first: a theme has many more settings for the size and the spacing of each.
  const all = [
    ...colorItems(look),
    ...settings.toSorted((a, b) => Number(holdsText(b)) - Number(holdsText(a))).map(present),
  ];
  const exact = all.filter(({ id }) => id === search?.trim());
  const found = exact.length > 0 ? exact : matching(all, search).map(shortened);
  if (found.length === 0) requireCompanion(context, 'theme-settings', 'customize.php');
  const note = hasCompanion(context, 'theme-settings')
    ? undefined
    : "The Customizer's own settings need the companion plugin.";
  return {
    ...pageFrom(found, paging),
    note:
      found.length === 0 ? 'No setting fits. Try one word, or a part of the text that the site shows.' : note,
  };
}

/** Those with all the words. If there are none, those with the most. */
function matching(items: readonly JsonObject[], search = ''): JsonObject[] {
  const american = (text: unknown) => String(text ?? '').replace(/(colo)ur/gi, '$1r');
  const withWords = (words: string) =>
    filterByWords(items, american(words), ({ id, label, description, value }) =>
      [`${label} ${id}`, description, typeof value === 'string' ? value : ''].map(american),
    );
  const withAll = withWords(search);
  if (withAll.length > 0) return withAll;
  // A rare word says more than a common one.
  const lists = search.split(/\s+/).map((word) => new Set(withWords(word)));
  const score = (item: JsonObject) =>
    lists.reduce((sum, list) => sum + (list.has(item) ? Math.log(1 + items.length / list.size) : 0), 0);
  return items.filter((item) => score(item) > 0).sort((a, b) => score(b) - score(a));
}

const holdsText = ({ fields: { value } }: ThemeSetting): boolean =>
  typeof value === 'string' && /^[^{]*\p{L} \S/u.test(value);

function colorItems({ themeColors, palettes }: Look): JsonObject[] {
  const inBuilders = palettes.flatMap(({ colors, main }) => colors.filter(({ id }) => id === main));
  const places = [...themeColors.map(({ name }) => name), ...inBuilders.map(({ id }) => id)];
  const main = {
    id: MAIN_COLOR,
    label: 'Main colour (the primary, brand or accent colour of the palette)',
    value: themeColors[0]?.color ?? inBuilders[0]?.value,
    description: `Sets it in ${places.join(', ')}.`,
  };
  return [...(places.length > 0 ? [main] : []), ...palettes.flatMap(({ colors }) => colors)];
}

function present(setting: ThemeSetting): JsonObject {
  const { id, title, fields, details } = setting;
  const labelOf = (choice: unknown) =>
    plainText(typeof choice === 'object' ? (asObject(choice).label ?? asObject(choice).name) : choice);
  const choices = choicesOf(setting)?.slice(0, MOST_CHOICES);
  return {
    id,
    label: [details.section, title || identifierWords(String(id).replace(/^.*\[/, '')).join(' ')]
      .filter(Boolean)
      .join(' > '),
    value: fields.value,
    choices: choices && Object.fromEntries(choices.map((value) => [value, labelOf(details.choices[value])])),
    description: clip(details.description, DESCRIPTION_LENGTH) || undefined,
  };
}

function shortened(item: JsonObject): JsonObject {
  const isLong = JSON.stringify(item.value ?? null).length > VALUE_LENGTH;
  return isLong
    ? {
        ...item,
        value: null,
        description: 'Its value is long, and is not shown. Search for its id to see it.',
      }
    : item;
}
