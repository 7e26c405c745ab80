import { AdapterError } from '../../src/util/errors.js';
import { asObject, type JsonObject, pickFields } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { RecordAccess, RecordId, RecordType, StoredRecord } from '../../src/writes/record-type.js';
import { StalePlanError } from '../../src/writes/reread.js';
import { mayPostUnfilteredHtml, requireUnfiltered } from '../markup/html-filter.js';
import { COMPANION_ROUTE } from '../support/companion.js';
import { refusal } from '../support/refusal.js';
import { hasCode } from '../support/rest.js';
import { readableTitle } from '../support/text.js';

export const STORED_TEXT_ROUTE = `${COMPANION_ROUTE}/stored-text`;

interface Details {
  readonly lockedBy: string | undefined;
}

/**
 * Text that only the companion reaches: meta, options, and posts of types that have no REST route. Each string is a
 * field, named by the keys that lead to it, such as `meta._mail.recipient`. Only strings change, and never keys.
 */
function storedText(place: string, source: string, label: string, access: RecordAccess): RecordType<Details> {
  const route = `${STORED_TEXT_ROUTE}/${source}`;
  const readMany = async (ids: readonly RecordId[], { rest }: AbilityContext) => {
    const { body } = await rest.request({ route, query: { ids: ids.map(String) } });
    return (Array.isArray(body) ? body : []).map((item) => toStoredText(item, type));
  };
  const type: RecordType<Details> = {
    name: `stored-text:${place}`,
    label,
    access,
    sending: { batches: true },
    readMany,
    async read(id, context) {
      const [record] = await readMany([id], context);
      if (record) return record;
      throw new AdapterError('rest_not_found', `The text of ${source} ${id} can no longer be read.`);
    },
    async check({ before, fields }, context) {
      if (before?.details.lockedBy)
        throw refusal('post_locked', `${before.details.lockedBy} has it open in the editor`);
      const texts = Object.entries(fields).map(([field, html]) => ({
        filter: 'post_content' as const,
        field,
        html,
      }));
      await requireUnfiltered(texts, context, () => mayPostUnfilteredHtml(context));
      return {};
    },
    async write({ id, before, fields }, context) {
      const from = pickFields(before?.fields ?? {}, (_, field) => field in fields);
      const { body } = await context
        .batch({ route, method: 'POST', body: { id: String(id), from, to: fields } })
        .catch((error) =>
          Promise.reject(
            hasCode(error, /^edit_conflict$/) ? new StalePlanError(error.code, error.message) : error,
          ),
        );
      return { after: toStoredText(body, type) };
    },
    // A search reads only the strings that match, and a write touches no others.
    judge: ({ sent }) => (sent ? undefined : { is: 'same' }),
  };
  return type;
}

/** By the companion's name for each place. A place obeys the switches and profiles of the abilities that it names. */
export const STORED_TEXT = {
  content: storedText('content', 'post', 'custom fields', {
    read: 'wp/get-content',
    update: 'wp/update-content',
  }),
  media: storedText('media', 'post', 'file', { read: 'wp/get-media', update: 'wp/update-media' }),
  document: storedText('document', 'post', 'form or table', {
    read: 'wp/list-forms-and-tables',
    update: 'wp/edit-blocks',
  }),
  term: storedText('term', 'term', 'term', { read: 'wp/list-terms', update: 'wp/update-term' }),
  theme: storedText('theme', 'option', 'theme settings', {
    read: 'wp/list-theme-settings',
    update: 'wp/update-theme-settings',
  }),
  widgets: storedText('widgets', 'option', 'widgets', { read: 'wp/list-widgets', update: 'wp/save-widget' }),
  option: storedText('option', 'option', 'option', { read: 'wp/get-settings', update: 'wp/update-settings' }),
};

export const isStoredText = ({ type }: StoredRecord): boolean => type.name.startsWith('stored-text:');

/** A post or a term is called by its own type, such as `page`. */
export function toStoredText(item: unknown, type: RecordType<Details>): StoredRecord<Details> {
  const { id, kind, place, title, link, fields, locked_by }: JsonObject = asObject(item);
  return {
    type: typeof kind === 'string' && place !== 'media' ? { ...type, label: kind } : type,
    id: id as RecordId,
    title: readableTitle(title),
    link: typeof link === 'string' ? link : undefined,
    fields: asObject(fields),
    details: { lockedBy: typeof locked_by === 'string' ? locked_by : undefined },
  };
}
