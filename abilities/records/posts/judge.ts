import type { Difference, Verdict } from '../../../src/writes/record-type.js';
import { describeSideEffect, holdsAll, isEmpty, isRespelled } from '../../../src/writes/verify.js';
import { isBuilderField, judgeBuilderData } from '../../documents/builder-data.js';
import { judgeMarkup } from '../../markup/compare.js';
import { hasZone, instantOf } from '../../support/dates.js';
import { isPluginField } from './plugin-fields.js';
import { isMapMember, isUnpublished, type PostDetails, TEXT_FIELDS } from './record.js';

const hasMarkup = (value: unknown): boolean => typeof value === 'string' && /[<&]/.test(value);

export function judgePost(
  difference: Difference<PostDetails>,
): Verdict | Promise<Verdict | undefined> | undefined {
  const { field, planned, stored, sent, before, after } = difference;
  const statusMoved = before?.fields.status !== after.fields.status;
  if (field in TEXT_FIELDS) return judgeMarkup(difference);
  if (isBuilderField(field)) return judgeBuilderData(difference);
  // A post's address may not show its language, and stops showing it in the trash. The companion checks a link as it saves it.
  if (field === 'translation_of' || (field === 'language' && (!sent || stored === undefined)))
    return { is: 'same' };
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
  // A post stops being sticky when it goes to the trash. The change records that, so an undo puts it back.
  if (field === 'sticky' && !sent && after.fields.status === 'trash') return { is: 'implied' };
  // Plugins keep their own meta up to date as a post is saved. The change records it, so an undo puts it back.
  if (!sent && isMapMember(field) && !isEmpty(stored) && !isRespelled(planned, stored))
    return { is: 'harmless', text: describeSideEffect(difference) };
  if (Array.isArray(planned) && !isMapMember(field) && holdsAll(planned, stored) && holdsAll(stored, planned))
    return { is: 'same' };
  // A post that has no category gets the default one.
  if (field === 'categories' && isEmpty(planned) && Object.keys(stored ?? {}).length === 1)
    return { is: 'harmless', text: 'WordPress gave it the default category.' };
  if (field === 'status' && sent)
    return { is: 'loss', text: `WordPress made its status ${stored}, not ${planned}.` };
  return undefined;
}
