import type { DocumentRules } from '../../src/packs/sections/documents.js';
import { AdapterError } from '../../src/util/errors.js';
import { asObject, type JsonObject, pickFields } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { RecordType, StoredRecord } from '../../src/writes/record-type.js';
import { StalePlanError } from '../../src/writes/reread.js';
import { COMPANION_ROUTE, requireCompanion } from '../support/companion.js';
import { hasCode } from '../support/rest.js';
import { readableTitle } from '../support/text.js';

const ROUTE = `${COMPANION_ROUTE}/documents`;

interface Details {
  readonly rules: DocumentRules;
  /** The id that its shortcode has, which need not be that of its post. */
  readonly shownAs: string;
}

export type PluginDocument = StoredRecord<Details>;

/** A table or a form, where its plugin's pack says how it is stored. */
export const PLUGIN_DOCUMENTS: RecordType<Details> = {
  name: 'plugin-document',
  label: 'form or table',
  access: { read: 'wp/list-forms-and-tables', update: 'wp/edit-blocks' },
  // A table's rows and the list of its hidden rows make sense only together.
  undo: { indivisible: true },
  async read(id, context) {
    requireCompanion(context, 'documents', '');
    return toRecord((await context.rest.request({ route: `${ROUTE}/${id}` })).body, context);
  },
  async write({ id, before, fields }, context) {
    const from = pickFields(before?.fields ?? {}, (_, field) => field in fields);
    const { body } = await context.rest
      .request({ route: `${ROUTE}/${id}`, method: 'POST', body: { from, to: fields } })
      .catch((error) =>
        Promise.reject(
          hasCode(error, /^edit_conflict$/) ? new StalePlanError(error.code, error.message) : error,
        ),
      );
    return { after: toRecord(body, context) };
  },
};

export const documentRules = ({ site }: AbilityContext): DocumentRules[] =>
  site.packs.flatMap(({ documents = [] }) => documents);

/** All that the user may edit, without their fields. */
export async function listPluginDocuments(context: AbilityContext): Promise<PluginDocument[]> {
  requireCompanion(context, 'documents', '');
  const { body } = await context.rest.request({ route: ROUTE });
  const isKnown = (item: JsonObject) =>
    documentRules(context).some(({ post_type }) => post_type === item.post_type);
  return (Array.isArray(body) ? body : []).filter(isKnown).map((item) => toRecord(item, context));
}

export const shortcodeOf = ({ details }: PluginDocument): string =>
  details.rules.shortcode.replace('{id}', details.shownAs);

function toRecord(body: unknown, context: AbilityContext): PluginDocument {
  const { id, post_type, title, shown_as, fields } = asObject(body);
  const rules = documentRules(context).find((each) => each.post_type === post_type);
  if (!rules)
    throw new AdapterError('rest_post_invalid_id', `We do not know how ${post_type} ${id} is stored.`);
  return {
    type: { ...PLUGIN_DOCUMENTS, label: rules.kind },
    id: Number(id),
    title: readableTitle(title),
    fields: asObject(fields),
    details: { rules, shownAs: String(shown_as) },
  };
}
