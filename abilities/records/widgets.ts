import type { RestClient } from '../../src/site/rest.js';
import { AdapterError } from '../../src/util/errors.js';
import { asObject, asStrings, type JsonObject, valueAt } from '../../src/util/json.js';
import { oneLine } from '../../src/util/text.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { RecordType, StoredRecord } from '../../src/writes/record-type.js';
import { requireSoundBlocks } from '../blocks/check.js';
import { judgeMarkup } from '../markup/compare.js';
import { mayPostUnfilteredHtml, requireUnfiltered } from '../markup/html-filter.js';
import { fetchList, fetchRecord, unlessMissing } from '../support/rest.js';
import { list, string } from '../support/schema.js';
import { plainText } from '../support/text.js';
import { flatten, unflatten } from './styles/paths.js';

const ROUTE = '/wp/v2/widgets';
const AREAS_ROUTE = '/wp/v2/sidebars';
const QUERY = { context: 'edit', _fields: 'id,id_base,sidebar,instance' };
/** The settings of core's widgets that hold HTML. */
export const WIDGET_HTML = ['instance.content', 'instance.text'];
/** WordPress keeps the widgets that no area shows in this one. */
export const INACTIVE_AREA = 'wp_inactive_widgets';

/** `isOpen` is false where a widget does not show its settings in the REST API. */
export type Widget = StoredRecord<{ readonly isOpen: boolean }>;

/** The fields are `id_base`, `sidebar`, `position`, and each setting as `instance.NAME`. */
export const WIDGETS: RecordType<Widget['details']> = {
  name: 'widget',
  label: 'widget',
  access: {
    read: 'wp/list-widgets',
    create: 'wp/save-widget',
    update: 'wp/save-widget',
    trash: 'wp/delete-widget',
    delete: 'wp/delete-widget',
  },
  undo: { trashFields: { sidebar: INACTIVE_AREA } },
  // All the widgets of one kind are one option, and so are all the areas.
  sending: { lock: 'widgets' },
  async read(id, context) {
    const widget = (await listWidgets(context)).find((each) => each.id === id);
    if (widget) return widget;
    throw new AdapterError('rest_widget_not_found', 'There is no widget with that id.', {
      hint: 'Find it with wp/list-widgets.',
    });
  },
  async check({ before, fields }, context) {
    await Promise.all([
      requireArea(fields.sidebar, context),
      !before && requireKind(fields.id_base, context),
    ]);
    if (!changesSettings(fields)) return {};
    if (before && !before.details.isOpen)
      throw new AdapterError(
        'widget_not_editable',
        'Its plugin does not show its settings in the REST API. Nothing was changed.',
        {
          hint: `A person can change it at ${context.site.adminUrl}widgets.php.`,
        },
      );
    requireSoundBlocks(
      String(fields['instance.content'] ?? ''),
      String(before?.fields['instance.content'] ?? ''),
    );
    const after = { ...before?.fields, ...fields };
    const texts = WIDGET_HTML.map(
      (field) => ({ filter: 'post_content', field: 'widget', html: after[field] }) as const,
    );
    await requireUnfiltered(texts, context, () => mayPostUnfilteredHtml(context));
    return {};
  },
  async write({ action, id, before, fields }, { rest }) {
    const route = id === undefined ? ROUTE : `${ROUTE}/${id}`;
    if (action === 'delete')
      return rest.request({ route, method: 'DELETE', query: { force: true } }).then(() => ({}));
    // WordPress replaces the settings whole.
    const { instance, id_base, sidebar } = unflatten({ ...before?.fields, ...fields });
    const body = { id_base, sidebar, instance: changesSettings(fields) ? { raw: instance } : undefined };
    const saved = asObject((await rest.request({ route, method: 'POST', query: QUERY, body })).body);
    return { after: toRecord(saved, await placeWidget(saved, fields.position, rest)) };
  },
  judge(difference) {
    if (difference.field === 'position') return { is: 'implied' };
    if (WIDGET_HTML.includes(difference.field)) return judgeMarkup(difference);
    // A save fills in the settings that were never set.
    return !difference.sent && difference.planned === undefined ? { is: 'same' } : undefined;
  },
};

/** In the order of their areas. */
export function listWidgets(context: AbilityContext): Promise<Widget[]> {
  const load = async () => {
    const { body } = await context.rest.request({ route: ROUTE, query: QUERY });
    const all = Array.isArray(body) ? body.map(asObject) : [];
    return all.map((widget) =>
      toRecord(widget, all.filter(({ sidebar }) => sidebar === widget.sidebar).indexOf(widget) + 1),
    );
  };
  return context.once('widgets', load);
}

/** The areas that the theme shows. */
export async function listAreas(context: AbilityContext): Promise<JsonObject[]> {
  const shape = { id: string(), name: string(), status: string() };
  const areas = await context.once('widget areas', () =>
    fetchList(context.rest, shape, { route: AREAS_ROUTE }),
  );
  return areas.filter(({ status }) => status === 'active').map(({ id, name }) => ({ id, name }));
}

/** WordPress takes any name for an area, and then shows the widget nowhere. */
async function requireArea(area: unknown, context: AbilityContext): Promise<void> {
  if (area === undefined || area === INACTIVE_AREA) return;
  const known = (await listAreas(context)).map(({ id }) => id);
  if (known.includes(area)) return;
  throw new AdapterError(
    'invalid_reference',
    `The theme has no widget area ${JSON.stringify(area)}. Nothing was changed.`,
    { hint: known.length > 0 ? `It has: ${known.join(', ')}.` : 'It has none. See wp/list-templates.' },
  );
}

async function requireKind(kind: unknown, { rest }: AbilityContext): Promise<void> {
  const kinds = await fetchList(rest, { id: string() }, { route: '/wp/v2/widget-types' }).catch(
    unlessMissing,
  );
  if (!kinds || kinds.some(({ id }) => id === kind)) return;
  throw new AdapterError(
    'invalid_reference',
    `The site has no widget type ${JSON.stringify(kind)}. Nothing was changed.`,
    { hint: `It has: ${kinds.map(({ id }) => id).join(', ')}.` },
  );
}

/**
 * Puts a widget in its area, at `wanted` if that is a position, and gives the position that it has. WordPress answers
 * that a new widget is in its area, and then moves it to the inactive ones before the request ends.
 */
async function placeWidget({ id, sidebar }: JsonObject, wanted: unknown, rest: RestClient): Promise<number> {
  if (sidebar === INACTIVE_AREA) return 0;
  const [shape, route] = [{ widgets: list(undefined, string()) }, `${AREAS_ROUTE}/${sidebar}`];
  let area = await fetchRecord(rest, shape, { route });
  if (wanted || !asStrings(area.widgets).includes(String(id))) {
    const others = asStrings(area.widgets).filter((each) => each !== id);
    const body = { widgets: others.toSpliced(wanted ? Number(wanted) - 1 : others.length, 0, String(id)) };
    area = await fetchRecord(rest, shape, { route, method: 'POST', body });
  }
  return asStrings(area.widgets).indexOf(String(id)) + 1;
}

const changesSettings = (fields: JsonObject): boolean =>
  Object.keys(fields).some((field) => field.startsWith('instance.'));

function toRecord(body: unknown, position: number): Widget {
  const { id, id_base, sidebar } = asObject(body);
  const instance = valueAt(body, 'instance.raw');
  const { title, content, text } = asObject(instance);
  return {
    type: WIDGETS,
    id: String(id),
    title: oneLine(plainText(title || content || text), 60) || String(id_base),
    fields: {
      id_base,
      sidebar,
      ...(sidebar !== INACTIVE_AREA && { position }),
      ...flatten({ instance: asObject(instance) }),
    },
    details: { isOpen: instance !== undefined },
  };
}
