import type { PlanContext, RecordType, StoredRecord } from '../../src/catalog/plan.js';
import { AdapterError } from '../../src/util/errors.js';
import { asObject, type JsonObject, valueAt } from '../../src/util/json.js';
import { oneLine } from '../../src/util/text.js';
import { requireSoundBlocks } from '../blocks/check.js';
import { judgeMarkup } from '../markup/compare.js';
import { mayPostUnfilteredHtml, requireUnfiltered } from '../markup/html-filter.js';
import { plainText } from '../support/text.js';
import { flatten, unflatten } from './styles/paths.js';

const ROUTE = '/wp/v2/widgets';
const QUERY = { context: 'edit', _fields: 'id,id_base,sidebar,instance' };
/** The settings of core's widgets that hold HTML. */
export const WIDGET_HTML = ['instance.content', 'instance.text'];
/** WordPress keeps the widgets that no area shows in this one. */
export const INACTIVE_AREA = 'wp_inactive_widgets';

/** `isOpen` is false where a widget does not show its settings in the REST API. */
export type Widget = StoredRecord<{ readonly isOpen: boolean }>;

/** The fields are `id_base`, `sidebar`, and each setting as `instance.NAME`. */
export const WIDGETS: RecordType<Widget['details']> = {
  name: 'widget',
  label: 'widget',
  abilities: {
    read: 'wp/list-widgets',
    create: 'wp/save-widget',
    update: 'wp/save-widget',
    trash: 'wp/delete-widget',
    delete: 'wp/delete-widget',
  },
  trashFields: { sidebar: INACTIVE_AREA },
  // All the widgets of one kind are one option, and so are all the areas.
  lockKey: () => 'widgets',
  async read(id, context) {
    const widget = (await listWidgets(context)).find((each) => each.id === id);
    if (widget) return widget;
    throw new AdapterError('rest_widget_not_found', 'There is no widget with that id.', {
      hint: 'Find it with wp/list-widgets.',
    });
  },
  async check({ before, fields }, context) {
    if (!changesSettings(fields)) return {};
    if (before && !before.details.isOpen)
      throw new AdapterError(
        'widget_not_editable',
        'Its plugin does not show its settings in the REST API. Nothing was changed.',
        {
          hint: `A person can change it at ${context.adminUrl}widgets.php.`,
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
    return { after: toRecord((await rest.request({ route, method: 'POST', query: QUERY, body })).body) };
  },
  judge(difference) {
    if (WIDGET_HTML.includes(difference.field)) return judgeMarkup(difference);
    // A save fills in the settings that were never set.
    return !difference.sent && difference.planned === undefined ? { is: 'same' } : undefined;
  },
};

/** In the order of their areas. */
export function listWidgets(context: PlanContext): Promise<Widget[]> {
  const load = async () => {
    const { body } = await context.rest.request({ route: ROUTE, query: QUERY });
    return Array.isArray(body) ? body.map(toRecord) : [];
  };
  return context.once('widgets', load);
}

const changesSettings = (fields: JsonObject): boolean =>
  Object.keys(fields).some((field) => field.startsWith('instance.'));

function toRecord(body: unknown): Widget {
  const { id, id_base, sidebar } = asObject(body);
  const instance = valueAt(body, 'instance.raw');
  const { title, content, text } = asObject(instance);
  return {
    type: WIDGETS,
    id: String(id),
    title: oneLine(plainText(title || content || text), 60) || String(id_base),
    fields: { id_base, sidebar, ...flatten({ instance: asObject(instance) }) },
    details: { isOpen: instance !== undefined },
  };
}
