import { Snapshot } from '../../src/catalog/snapshot.js';

export const described = (type, rest = {}) => ({ type, description: 'What to send.', ...rest });
export const input = (properties, rest = {}) => ({
  input_schema: { type: 'object', properties, default: {}, ...rest },
});
export const annotated = (readonly, destructive = false, rest = {}) => ({
  meta: { show_in_rest: true, annotations: { readonly, destructive }, ...rest },
});

/** An ability with nothing wrong, apart from what `changes` brings. */
export const ability = (changes = {}) => ({
  name: 'shop/list-orders',
  label: 'List orders',
  description: 'Lists orders, newest first, with their totals and customers.',
  category: 'shop',
  ...input({ status: described('string', { enum: ['open', 'paid'] }) }),
  ...annotated(true),
  ...changes,
});

export const snapshotOf = (...abilities) => new Snapshot({ abilities, categories: [] });
