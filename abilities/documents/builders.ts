import { type JsonObject, pickFields } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { isSameValue } from '../../src/writes/plan.js';
import type { RecordType, StoredRecord } from '../../src/writes/record-type.js';
import type { Builder } from './format.js';
import { formatOf } from './formats.js';

export const builderOf = (record: StoredRecord): Builder | undefined => formatOf(record).builder;

/** The fields that together are a builder's page. */
export const fieldsOfBuilder = ({ field, mark, settings }: Builder): string[] => [
  field,
  mark.field,
  ...settings,
];

/** For a save that sets a builder's data by hand: checks that data, and adds the copies that follow it. */
export async function withCopies(record: StoredRecord, fields: JsonObject): Promise<JsonObject> {
  const after = {
    ...record,
    fields: { ...record.fields, ...pickFields(fields, (value) => value !== undefined) },
  };
  const field = builderOf(after)?.field;
  if (!field || isSameValue(after.fields[field], record.fields[field])) return fields;
  const copies = (await formatOf(after).parse(after)).copies?.();
  return { ...fields, ...pickFields(copies ?? {}, (_, name) => fields[name] === undefined) };
}

/** The fields of a new post. If they mark it as a builder's page, its text becomes that builder's widgets. */
export async function asBuilderPage(
  type: RecordType,
  fields: JsonObject,
  context: AbilityContext,
): Promise<JsonObject> {
  const blank: StoredRecord = {
    type,
    id: 'the new page',
    title: '',
    fields: { content: '' },
    details: undefined,
  };
  const record = { ...blank, fields: { ...fields, content: '' } };
  const field = builderOf(record)?.field;
  if (!field || fields[field] || !fields.content) return withCopies(blank, fields);
  const document = await formatOf(record).parse(record);
  await document.edit([{ action: 'insert', markup: String(fields.content) }], context);
  return { ...fields, ...document.serialize() };
}
