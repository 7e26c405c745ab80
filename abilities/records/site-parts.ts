import { SiteError } from '../../src/util/errors.js';
import type { AbilityContext } from '../../src/writes/context.js';
import type { RecordType, StoredRecord } from '../../src/writes/record-type.js';
import { fetchAll } from '../support/paging.js';
import { ITEMS_ROUTE, MENU_ITEMS } from './menus.js';
import { TEMPLATE_PARTS, TEMPLATES } from './templates.js';
import { INACTIVE_AREA, listWidgets, WIDGETS } from './widgets.js';

/** One kind of record that holds text which visitors see, and how to read at least those that hold a text. */
export type Place = readonly [RecordType, load: () => Promise<readonly StoredRecord[]>];

/** The places that many pages share. Each is read whole. */
export function sitePartsOf(context: AbilityContext): Place[] {
  const menuItems = () => fetchAll(context.rest, MENU_ITEMS.shape, ITEMS_ROUTE, {});
  return [
    [TEMPLATES, () => TEMPLATES.list(context)],
    [TEMPLATE_PARTS, () => TEMPLATE_PARTS.list(context)],
    [MENU_ITEMS, async () => (await menuItems()).items.map(MENU_ITEMS.toRecord)],
    [
      WIDGETS,
      async () => (await listWidgets(context)).filter(({ fields }) => fields.sidebar !== INACTIVE_AREA),
    ],
  ];
}

export function unlessRefused(error: unknown): undefined {
  if (error instanceof SiteError && error.fault === 'refused') return undefined;
  throw error;
}
