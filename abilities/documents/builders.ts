import { type JsonObject, pickFields } from '../../src/util/json.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { isSameValue } from '../../src/writes/plan.js';
import type { Difference, RecordType, StoredRecord, Verdict } from '../../src/writes/record-type.js';
import { isEmpty } from '../../src/writes/verify.js';
import { judgeMarkup } from '../markup/compare.js';
import type { Builder } from './format.js';
import { FORMATS, formatOf } from './formats.js';

/** What the abilities for posts must know of page builders, whichever builder it is. */

export const BUILDERS: readonly Builder[] = FORMATS.flatMap(({ builder }) => builder ?? []);

export const builderOf = (record: StoredRecord): Builder | undefined => formatOf(record).builder;

export const isBuilderField = (field: string): boolean => BUILDERS.some((each) => each.field === field);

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

/** The texts with markup in a builder's JSON. For a user who may not post unfiltered HTML, a save filters each. */
export function markupIn(json: unknown): string[] {
  return [...leavesOf(json).values()].filter(
    (leaf): leaf is string => typeof leaf === 'string' && leaf.includes('<'),
  );
}

/** The HTML filter decodes the JSON and encodes it again, so each value is judged by itself. */
export async function judgeBuilderData(difference: Difference): Promise<Verdict | undefined> {
  const [planned, stored] = [leavesOf(difference.planned), leavesOf(difference.stored)];
  let verdict: Verdict = { is: 'same' };
  for (const path of new Set([...planned.keys(), ...stored.keys()])) {
    const values = { planned: planned.get(path), stored: stored.get(path) };
    if (values.planned === values.stored) continue;
    if (typeof values.planned !== 'string' || typeof values.stored !== 'string') return undefined;
    const own = await judgeMarkup({ ...difference, ...values, field: 'page' });
    if (own.is === 'loss') return own;
    if (own.is === 'harmless') verdict = own;
  }
  return verdict;
}

function leavesOf(json: unknown): Map<string, unknown> {
  const leaves = new Map<string, unknown>();
  const add = (value: unknown, path: string): void => {
    if (typeof value !== 'object' || value === null) leaves.set(path, value);
    else if (!isEmpty(value))
      for (const [key, member] of Object.entries(value)) add(member, `${path}/${key}`);
  };
  try {
    add(JSON.parse(String(json || '[]')), '');
  } catch {
    add(json, '');
  }
  return leaves;
}
