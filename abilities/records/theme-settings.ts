import { decodeHTML } from 'entities/decode';
import { AdapterError } from '../../src/util/errors.js';
import { asObject, type JsonObject } from '../../src/util/json.js';
import type { Carrier } from '../../src/writes/batch.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { RecordAccess, RecordId, RecordType, StoredRecord } from '../../src/writes/record-type.js';
import { judgeMarkup } from '../markup/compare.js';
import { COMPANION_ROUTE, requireCompanion } from '../support/companion.js';
import { plainText } from '../support/text.js';

const ROUTE = `${COMPANION_ROUTE}/theme-settings`;

interface Details {
  /** Whose data it is: `theme`, `menus`, `site` or `plugin`. */
  readonly place: string;
  /** The option that stores it, unless it is a theme mod. */
  readonly option: string | undefined;
  readonly section: string;
  readonly description: string;
  /** The values of its control, with their labels. */
  readonly choices: JsonObject;
}

/** One setting of the Customizer. Its only field is `value`. */
export type ThemeSetting = StoredRecord<Details>;

/** Loading the Customizer is slow, so the settings of one call are saved in one request. */
const TOGETHER: Carrier = {
  name: 'theme-settings',
  combine: (requests) => ({
    route: ROUTE,
    method: 'POST',
    body: { settings: Object.assign({}, ...requests.map(({ body }) => asObject(body).settings)) },
  }),
  split: (response, requests) => requests.map(() => response),
};

function settingsOf(place: string, label: string, access: RecordAccess): RecordType<Details> {
  return {
    name: `customizer:${place}`,
    label,
    access,
    sending: { batches: true, lock: 'customizer' },
    readMany: (ids, context) => listThemeSettings(context, ids),
    read: async (id, context) => requireSetting(await listThemeSettings(context, [id]), id),
    async write({ id = '', fields }, context) {
      const request = { route: ROUTE, method: 'POST', body: { settings: { [id]: fields.value } } } as const;
      return { after: requireSetting(toRecords((await context.batch(request, { via: TOGETHER })).body), id) };
    },
    judge(difference) {
      const { planned, stored, after } = difference;
      if (planned === null) return after.restoreWith ? { is: 'same' } : undefined;
      if (typeof planned !== 'string' || typeof stored !== 'string') return undefined;
      // Core stores some colours without their #.
      const spelling = (text: string) =>
        decodeHTML(text).replace(/^#?[\da-f]{3,8}$/i, (hex) => hex.toLowerCase().replace('#', ''));
      if (spelling(planned) === spelling(stored)) return { is: 'same' };
      return planned.includes('<') ? judgeMarkup(difference) : undefined;
    },
  };
}

const OF_SITE = { read: 'wp/get-settings', update: 'wp/update-settings' };

/** By the companion's name for each place. A setting obeys the switches and profiles of the group that it belongs to. */
export const THEME_SETTINGS: Readonly<Record<string, RecordType<Details>>> = {
  theme: settingsOf('theme', 'theme setting', {
    read: 'wp/list-theme-settings',
    update: 'wp/update-theme-settings',
  }),
  menus: settingsOf('menus', 'menu location', { read: 'wp/list-menus', update: 'wp/save-menu' }),
  site: settingsOf('site', 'site setting', OF_SITE),
  plugin: settingsOf('plugin', 'plugin setting', OF_SITE),
};

/** The settings with these ids, or all. Those that the user may not change are left out. */
export async function listThemeSettings(
  context: AbilityContext,
  ids?: readonly RecordId[],
): Promise<ThemeSetting[]> {
  requireCompanion(context, 'theme-settings', 'customize.php');
  const load = async () => toRecords((await context.rest.request({ route: ROUTE, query: { ids } })).body);
  return ids ? load() : context.once('theme settings', load);
}

function requireSetting(settings: readonly ThemeSetting[], id: RecordId): ThemeSetting {
  const setting = settings.find((each) => each.id === id);
  if (setting) return setting;
  throw new AdapterError('rest_not_found', `The Customizer has no setting ${id}.`);
}

function toRecords(body: unknown): ThemeSetting[] {
  return (Array.isArray(body) ? body : []).map(asObject).flatMap((item) => {
    const { id, place, value, is_default, option, label, section, description, choices } = item;
    const type = THEME_SETTINGS[String(place)];
    if (!type) return [];
    return {
      type,
      id: String(id),
      title: plainText(label),
      fields: { value },
      // A default is put back by removing the stored value. Saving it would fix it for good, and may not pass the theme's own checks.
      restoreWith: is_default ? { value: null } : undefined,
      details: {
        place: String(place),
        option: typeof option === 'string' ? option : undefined,
        section: plainText(section),
        description: plainText(description),
        choices: asObject(choices),
      },
    };
  });
}
