import { asObject } from '../../src/util/json.js';
import type { RecordType, StoredRecord } from '../../src/writes/record-type.js';
import { COMPANION_ROUTE, requireCompanion } from '../support/companion.js';
import { refusal } from '../support/refusal.js';

const ROUTE = `${COMPANION_ROUTE}/custom-css`;
export const ACTIVE_THEME = 'active';

/** The Additional CSS of a classic theme. Its id is the theme's folder, since each theme has its own. */
export const CUSTOM_CSS: RecordType<undefined> = {
  name: 'custom-css',
  label: 'CSS',
  access: { read: 'wp/get-custom-css', update: 'wp/update-custom-css' },
  async read(id, context) {
    requireCompanion(context, 'custom-css', 'customize.php');
    const record = toRecord((await context.rest.request({ route: ROUTE })).body);
    if (id !== ACTIVE_THEME && id !== record.id)
      throw refusal('edit_conflict', `${id} is no longer the active theme`);
    return record;
  },
  write: async ({ fields }, { rest }) => ({
    after: toRecord((await rest.request({ route: ROUTE, method: 'POST', body: fields })).body),
  }),
};

function toRecord(body: unknown): StoredRecord<undefined> {
  const { theme, css } = asObject(body);
  return {
    type: CUSTOM_CSS,
    id: String(theme),
    title: 'Additional CSS',
    fields: { css },
    details: undefined,
  };
}
