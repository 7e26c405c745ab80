import { AdapterError } from '../../../src/util/errors.js';
import { asObject, type JsonObject, pickFields, valueAt } from '../../../src/util/json.js';
import type { AbilityContext } from '../../../src/writes/context.js';
import type { RecordType, StoredRecord } from '../../../src/writes/record-type.js';
import { wouldBeFiltered } from '../../markup/html-filter.js';
import { unlessMissing } from '../../support/rest.js';
import { flatten, unflatten } from './paths.js';

const ROUTE = '/wp/v2/global-styles';
const QUERY = { context: 'edit', _fields: 'id,styles,settings,_links' };
/** What an agent needs of the theme's own settings. All of them are thousands of tokens. */
const SHOWN_PRESETS =
  /^settings\.(color\.(palette|gradients)|typography\.font(Sizes|Families)|spacing\.spacingSizes)\.theme$/;

type Styles = StoredRecord<{ readonly mayEditCss: boolean }>;

const isSectionStyle = (path: string): boolean => path.includes('.variations.');
const touchesStyles = (fields: JsonObject): boolean =>
  Object.keys(fields).some((path) => path.startsWith('styles.'));

/**
 * What a site has set on top of its theme. WordPress replaces it whole on saving, and leaves section styles out
 * when it is read. Only the answer to a save has them, and from 7.0 on a revision.
 */
export const STYLES: RecordType<Styles['details']> = {
  name: 'styles',
  label: 'styles',
  access: { read: 'wp/get-theme-styles', update: 'wp/update-theme-styles' },
  async read(id, { rest }) {
    const [present, revisions] = await Promise.all([
      rest.request({ route: `${ROUTE}/${id}`, query: QUERY }),
      rest
        .request({ route: `${ROUTE}/${id}/revisions`, query: { per_page: 1, _fields: 'styles' } })
        .catch(unlessMissing),
    ]);
    const record = toRecord(present.body);
    const revised = flatten({ styles: asObject(valueAt(revisions?.body, '0.styles')) });
    return {
      ...record,
      fields: { ...pickFields(revised, (_, path) => isSectionStyle(path)), ...record.fields },
    };
  },
  async check({ before, fields }) {
    const after = Object.entries({ ...before?.fields, ...fields });
    const hasCss = after.some(([path, value]) => path.endsWith('.css') && value);
    if (hasCss && !before?.details.mayEditCss) throw wouldBeFiltered('styles', ['the custom CSS']);
    return {};
  },
  // The first save changes nothing, and its answer is what the second is merged into.
  sending: { stages: ({ fields }) => (touchesStyles(fields) ? [{}, fields] : [fields]) },
  async write({ id, before, fields }, { rest }) {
    const { styles = {}, settings = {} } = unflatten({ ...before?.fields, ...fields });
    const body = touchesStyles(fields) ? { styles, settings } : { settings };
    return {
      after: toRecord(
        (await rest.request({ route: `${ROUTE}/${id}`, method: 'POST', query: QUERY, body })).body,
      ),
    };
  },
  judge({ field, planned, stored, sent }) {
    if (!sent && isSectionStyle(field)) return { is: 'same' };
    if (!sent && stored === undefined) return { is: 'loss', text: `WordPress dropped ${field}.` };
    // WordPress writes a reference to a preset as a CSS variable.
    const asVariable = String(planned).replace(
      /^var:(.*)/,
      (_, name) => `var(--wp--${name.replaceAll('|', '--')})`,
    );
    return asVariable === stored ? { is: 'same' } : undefined;
  },
};

export async function activeStyles(context: AbilityContext): Promise<Styles> {
  const link = decodeURIComponent(
    String(valueAt(await activeTheme(context), '_links.wp:user-global-styles.0.href')),
  );
  const id = /global-styles\/(\d+)/.exec(link)?.[1];
  if (!id) throw new AdapterError('no_theme_styles', 'The active theme has no global styles.');
  return context.records.read(STYLES, Number(id));
}

export function stylesOf({ fields }: StoredRecord): JsonObject {
  return { styles: {}, settings: {}, ...unflatten(fields) };
}

/** The theme's own settings, and in `summary` its presets and its styles for the whole page. */
export async function readThemeDefaults(
  context: AbilityContext,
): Promise<{ settings: JsonObject; summary: JsonObject }> {
  const { stylesheet } = asObject(await activeTheme(context));
  const { body } = await context.rest.request({
    route: `${ROUTE}/themes/${stylesheet}`,
    query: { _fields: 'settings,styles' },
  });
  const { settings, styles } = asObject(body);
  const { blocks, css, ...pageStyles } = asObject(styles);
  const presets = Object.entries(flatten({ settings })).flatMap(([path, list]) =>
    SHOWN_PRESETS.test(path) && Array.isArray(list)
      ? [[path, list.map(({ fontFace, fluid, ...preset }) => preset)]]
      : [],
  );
  return {
    settings: asObject(settings),
    summary: { ...unflatten(Object.fromEntries(presets)), styles: pageStyles },
  };
}

export function activeTheme(context: AbilityContext): Promise<unknown> {
  const request = { route: '/wp/v2/themes', query: { status: 'active' } };
  return context.once('active theme', async () => valueAt((await context.rest.request(request)).body, '0'));
}

export const isBlockTheme = async (context: AbilityContext): Promise<boolean> =>
  valueAt(await activeTheme(context), 'is_block_theme') === true;

function toRecord(body: unknown): Styles {
  const { id, styles, settings, _links } = asObject(body);
  return {
    type: STYLES,
    id: Number(id),
    title: 'Theme styles',
    fields: flatten({ styles: asObject(styles), settings: asObject(settings) }),
    details: { mayEditCss: 'wp:action-edit-css' in asObject(_links) },
  };
}
