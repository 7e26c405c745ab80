import { AdapterError } from '../../src/util/errors.js';
import { asObject, asStrings, type JsonObject } from '../../src/util/json.js';
import type { RecordType, StoredRecord } from '../../src/writes/record-type.js';
import { COMPANION_ROUTE, requireCompanion } from '../support/companion.js';
import { string } from '../support/schema.js';

const ROUTE = `${COMPANION_ROUTE}/permalinks`;
const TAG = /%[^/%]+%/g;
export const PERMALINKS_ID = 'permalinks';

export const PERMALINK_FIELDS = {
  structure: string('Such as /%postname%/ or /%year%/%postname%/. Empty gives ?p=123.', { maxLength: 200 }),
  category_base: string('What stands before a category in its address. Empty is "category".', {
    maxLength: 100,
  }),
  tag_base: string('The same for a tag. Empty is "tag".', { maxLength: 100 }),
};

export const PERMALINKS: RecordType<JsonObject> = {
  name: 'permalinks',
  label: 'settings',
  access: { read: 'wp/get-permalinks', update: 'wp/update-permalinks' },
  async read(_id, context) {
    requireCompanion(context, 'permalinks', 'options-permalink.php');
    return toRecord((await context.rest.request({ route: ROUTE })).body);
  },
  async check({ before, fields }) {
    for (const [field, value] of Object.entries(fields)) {
      const problem = problemWith(field, String(value), before?.details ?? {});
      if (problem)
        throw new AdapterError('invalid_arguments', `input.${field} ${problem} Nothing was changed.`);
    }
    return { notes: ['Links to the old addresses may stop working.'] };
  },
  write: async ({ fields }, { rest }) => ({
    after: toRecord((await rest.request({ route: ROUTE, method: 'POST', body: fields })).body),
  }),
};

function toRecord(body: unknown): StoredRecord<JsonObject> {
  const { structure, category_base, tag_base, ...details } = asObject(body);
  const fields = { structure, category_base, tag_base };
  return { type: PERMALINKS, id: PERMALINKS_ID, title: 'Permalinks', fields, details };
}

/** WordPress stores any of these, and its posts or archives are then not found. */
function problemWith(
  field: string,
  value: string,
  { tags, prefix, can_rewrite }: JsonObject,
): string | undefined {
  const path = field === 'structure' ? value.replace(TAG, 'x') : value;
  if (!/^[\p{L}\p{N}_./~-]*$/u.test(path) || /\/\/|\.\./.test(path))
    return 'must be a path, without a host, spaces, ? or #.';
  if (field !== 'structure' || value === '') return undefined;
  const unknown = value.match(TAG)?.find((tag) => !asStrings(tags).includes(tag));
  if (unknown) return `has ${unknown}, which is no tag that WordPress knows.`;
  if (!/%(postname|post_id)%/.test(value)) return 'needs %postname% or %post_id%, to tell posts apart.';
  if (!value.startsWith(`${prefix}/`)) return `must start with ${prefix}/ on this network's main site.`;
  return can_rewrite || value.startsWith('/index.php/')
    ? undefined
    : 'must start with /index.php/, since the web server is not known to rewrite addresses.';
}
