import { decodeHTML } from 'entities/decode';
import { AdapterError } from '../../src/util/errors.js';
import { asObject, type JsonObject } from '../../src/util/json.js';
import type { Carrier } from '../../src/writes/batch.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { isSameValue } from '../../src/writes/plan.js';
import type {
  Difference,
  RecordAccess,
  RecordId,
  RecordType,
  StoredRecord,
  Verdict,
} from '../../src/writes/record-type.js';
import { isRespelled, quote } from '../../src/writes/verify.js';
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
    judge: judgeSetting,
  };
}

async function judgeSetting(difference: Difference<Details>): Promise<Verdict> {
  const { planned, stored, before, after } = difference;
  // Core stores some colours without their #.
  const spelling = (text: unknown) =>
    decodeHTML(String(text)).replace(/^#?[\da-f]{3,8}$/i, (hex) => hex.toLowerCase().replace('#', ''));
  /** A theme tidies a whole list as it saves it, as it would for a person. Only the members that were changed must be as given. */
  const isKept = (wanted: unknown, got: unknown, earlier: unknown): boolean => {
    if (isRespelled(wanted, got)) return true;
    if (typeof wanted !== 'object' || wanted === null)
      return typeof got !== 'object' && spelling(wanted) === spelling(got);
    return Object.entries(wanted).every(([key, member]) => {
      const [now, old] = [got, earlier].map((value) => Object(value)[key]);
      return (isSameValue(member, old) && now !== undefined) || isKept(member, now, old);
    });
  };
  if (planned === null ? after.restoreWith : isKept(planned, stored, before?.fields.value))
    return { is: 'same' };
  const field = `setting ${after.id}`;
  if (typeof planned === 'string' && planned.includes('<')) return judgeMarkup({ ...difference, field });
  return { is: 'loss', text: `The theme stored the ${field} as ${quote(stored)}, not ${quote(planned)}.` };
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
