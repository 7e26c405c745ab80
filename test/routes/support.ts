import { fileURLToPath } from 'node:url';
import { deriveAbilities } from '../../src/sources/routes/definitions.js';
import { readRoutes } from '../../src/sources/routes/rest-index.js';

export const BOOKSHOP = fileURLToPath(new URL('bookshop', import.meta.url));

/** Definitions from routes such as `{'/books': {GET: {}, 'POST,PUT': {title: {}}}}`, which map methods to arguments. */
export function derive(routes: Record<string, Record<string, object>>, namespace = 'shop/v1') {
  const index = Object.entries(routes).map(([pattern, { schema, ...callbacks }]) => [
    `/${namespace}${pattern}`,
    {
      schema,
      endpoints: Object.entries(callbacks).map(([methods, args]) => ({ methods: methods.split(','), args })),
    },
  ]);
  // biome-ignore lint/suspicious/noExplicitAny: tests read whatever is derived
  return deriveAbilities(readRoutes(namespace, Object.fromEntries(index))).abilities as any[];
}
