import * as z from 'zod';
import { condition } from './route-records.js';

const path = z.string().min(1);
const request = z.strictObject({
  route: z.string().regex(/^\/[\w/-]+$/, 'expected a REST route, such as /acme/v1/cache'),
  method: z.enum(['GET', 'POST', 'DELETE']),
  query: z.record(z.string(), z.unknown()).optional(),
  body: z.record(z.string(), z.unknown()).optional(),
});

const cache = z.strictObject({
  kind: z
    .enum(['builder', 'page'])
    .describe("A builder's cache is cleared first, since cached pages are made from it."),
  meta: z
    .string()
    .optional()
    .describe(
      'For a builder: the meta key that its posts have. A change to another post leaves its cache alone.',
    ),
  request: request.optional().describe('The fixed REST request that clears it.'),
  php: z
    .strictObject({
      call: z.string().describe('A function or a static method.'),
      args: z
        .array(z.string())
        .optional()
        .describe('"{site}" stands for the id of the site on a network, and otherwise 0.'),
      property: z.string().optional().describe('A property of what `call` returns.'),
      method: z.string().optional().describe('The method to call on that property.'),
    })
    .optional()
    .describe('How the companion clears it.'),
});

const redirects = z.strictObject({
  capability: z.string(),
  find: request.describe('Lists the redirects whose old path may be "{from}".'),
  create: request.describe('Makes a permanent redirect from the path "{from}" to the path "{to}".'),
  delete: request.describe('Deletes the redirect "{id}".'),
  fields: z
    .strictObject({ items: path, id: path, from: path, to: path })
    .describe('Where the answer of `find` has these.'),
  plain: condition
    .optional()
    .describe('What a redirect has if it applies to every visitor of exactly its old path.'),
});

export const visitorSections = {
  cache: cache.optional().describe('The cache that the plugin keeps of pages, and how to clear it.'),
  redirects: redirects.optional().describe('How to redirect the old address of a page that has moved.'),
  media_lists: z
    .array(
      z.strictObject({
        route: request.shape.route,
        kind: z.string(),
        title: path,
        fields: z.array(z.string()).min(1),
      }),
    )
    .optional()
    .describe(
      "Paged lists of the plugin's records that use files where WordPress's own routes do not show it.",
    ),
};
