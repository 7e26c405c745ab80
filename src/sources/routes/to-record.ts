import { asObject, asStrings, isObject, type JsonObject, pickFields } from '../../util/json.js';
import { identifierWords, oneLine } from '../../util/text.js';
import { isSameValue } from '../../writes/plan.js';
import type { StoredRecord } from '../../writes/record-type.js';
import { behaviourOf, type KnownRoute } from './behaviour.js';
import { plainRecord } from './results.js';
import { routeOf } from './run.js';
import { singular } from './words.js';

/** Fields that change with every write, or with their twin in another time zone. */
const TIMESTAMP = /(^|_)(modified|updated)(_|$)|_(gmt|utc)$/;

/** A route's answer as a record. Every field is compared, and those that the route can write are in the form that it takes. */
export function toRecord(known: KnownRoute, body: unknown): Omit<StoredRecord<JsonObject>, 'type' | 'id'> {
  const { ability, snapshot, rules, mask } = known;
  const { path, parameters } = routeOf(ability);
  const behaviour = behaviourOf(known);
  const details = plainRecord(unwrap(asObject(body), path));
  const values = behaviour.valuesOf(details);
  const masked = mask(values, ability);
  const ignored = [
    'id',
    ...Object.keys(parameters),
    ...snapshot.packs.flatMap((pack) => pack.volatile_fields ?? []),
  ];
  // A record is shown and kept, which no secret may be.
  const fields = pickFields(
    values,
    (value, name) => !ignored.includes(name) && !TIMESTAMP.test(name) && isSameValue(value, masked[name]),
  );
  const readOnly = Object.keys(fields).filter((name) => !behaviour.isWritable(name, fields[name], details));
  const [title = ''] = asStrings([
    masked[rules.record?.title ?? 'title'],
    masked.name,
    masked.label,
    masked.code,
  ]);
  const [link] = asStrings([masked.permalink, masked.link]);
  return { title: oneLine(title, 120), link, fields, readOnly, details };
}

/** The record in `{"data": {…}}` or, for the path `/settings`, in `{"settings": {…}}`. */
function unwrap(body: JsonObject, path: string): JsonObject {
  const names = [
    'data',
    ...identifierWords(path.replace(/\{\w+\}/g, ''))
      .slice(-1)
      .map(singular),
  ];
  const key = Object.keys(body).find((each) => names.includes(singular(each)) && isObject(body[each]));
  return key && !('id' in body) ? asObject(body[key]) : body;
}
