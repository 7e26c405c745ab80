import type { Difference, Verdict } from '../../../src/catalog/plan.js';
import type { JsonObject } from '../../../src/util/json.js';
import { judgeMarkup } from '../../markup/compare.js';
import { hasZone, instantOf } from '../../support/dates.js';
import { isPluginField } from './plugin-fields.js';
import { isMapMember, type Post, type PostDetails, TEXT_FIELDS } from './record.js';

const isUnpublished = (status: unknown): boolean => status === 'draft' || status === 'pending';
const hasMarkup = (value: unknown): boolean => typeof value === 'string' && /[<&]/.test(value);

export function judgePost(difference: Difference<PostDetails>): Verdict | Promise<Verdict> | undefined {
  const { field, planned, stored, sent, before, after } = difference;
  const statusMoved = before?.fields.status !== after.fields.status;
  if (field in TEXT_FIELDS) return judgeMarkup(difference);
  // Null asks for the default: the present time, or a meta key's own.
  if (sent && planned === null && (field === 'date' || isMapMember(field))) return { is: 'same' };
  if (isPluginField(field) && planned === '' && stored === null) return { is: 'same' };
  if (isPluginField(field) && hasMarkup(planned) && typeof stored === 'string')
    return judgeMarkup(difference);
  if (field === 'date' && sent) {
    const stamp = hasZone(String(planned)) ? after.details.dateGmt : String(stored);
    return instantOf(stamp) === instantOf(String(planned)) ? { is: 'same' } : undefined;
  }
  // Until it is published, a draft's date follows its saves.
  if (field === 'date' && isUnpublished(before?.fields.status))
    return { is: isUnpublished(after.fields.status) ? 'same' : 'implied' };
  if (
    field === 'slug' &&
    (sent ? planned === '' : statusMoved && !(stored === '' && isUnpublished(after.fields.status)))
  )
    return { is: 'implied' };
  if (field === 'slug' && !sent && statusMoved && String(planned).includes('__trashed'))
    return { is: 'implied' };
  if (field === 'status' && sent)
    return { is: 'loss', text: `WordPress made its status ${stored}, not ${planned}.` };
  return undefined;
}

/** A draft that was never given a date gets none back, or it would later be published in the past. */
export function postRestoreValues({ fields, details }: Post): JsonObject {
  const isUndated =
    isUnpublished(fields.status) &&
    fields.date === details.modified &&
    instantOf(details.dateGmt) <= Date.now();
  return isUndated ? { ...fields, date: null } : fields;
}
