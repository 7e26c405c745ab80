import * as z from 'zod';

const route = z.string().regex(/^\/[\w/-]+$/, 'expected a REST route, such as /acme/v1/seo');
const path = z.string().min(1).describe('A dotted path into the answer.');
const template = z.record(z.string(), z.unknown());
const phpName = z.string().regex(/^\w+$/);
const bySeoField = <Value extends z.ZodType>(value: Value) =>
  z.strictObject({ title: value, description: value });

const seo = z.strictObject({
  meta: bySeoField(z.string()).optional().describe('The post meta keys that hold the two values.'),
  table: z
    .strictObject({ name: phpName, post: phpName, title: phpName, description: phpName })
    .optional()
    .describe("Or the plugin's own table, with its columns. The companion reads either directly."),
  read: z
    .array(
      z.strictObject({
        route,
        query: template.describe('The value "{id}" stands for the id of the post.'),
        values: bySeoField(path).partial(),
        defaults: bySeoField(path)
          .partial()
          .optional()
          .describe('A value that equals its default is not stored.'),
      }),
    )
    .min(1)
    .describe("The GET requests that give one post's values."),
  shown: z
    .boolean()
    .optional()
    .describe(
      'Those requests give the text that visitors get, which the plugin generates where none is stored.',
    ),
  list: z
    .strictObject({
      route,
      query: template.describe('"{type}" stands for the post type. It is paged with page and per_page.'),
      items: path,
      values: bySeoField(path),
      capability: z.string(),
    })
    .optional()
    .describe('A GET request that gives the stored values of many posts.'),
  write: z
    .strictObject({
      route,
      body: template.describe(
        '"{id}", "{title}" and "{description}" stand for the values. One that is not set is left out.',
      ),
      capability: z
        .string()
        .optional()
        .describe(
          'What the route needs besides the right to edit the post. For other users the companion writes the meta.',
        ),
    })
    .describe("The POST request that saves one post's values."),
});

const languages = z.strictObject({
  route: route.describe('Lists the languages.'),
  fields: z
    .strictObject({ code: path, name: path, locale: path, home: path, is_default: path })
    .describe("Where each language has these. `home` is the address that its posts' addresses start with."),
  in_address: z
    .strictObject({ route, path })
    .describe("A setting that is empty if a post's address does not show its language."),
  synchronised: path
    .optional()
    .describe("The setting, in the same route, that lists what each save copies to a post's translations."),
  parameter: z.string().describe("Sets a new post's language, and limits a list of terms to one language."),
  taxonomy: z.string().describe("The taxonomy whose terms' slugs are the codes. The companion reads it."),
  php: z
    .strictObject({ translations: phpName, link: phpName })
    .describe('The functions that give and save the ids of translations by code. The companion calls them.'),
});

export const contentSections = {
  seo: seo.optional().describe("Where the plugin keeps a post's SEO title and description."),
  languages: languages.optional().describe('How the plugin gives posts a language.'),
  post_fields: z
    .record(z.string(), z.string().min(1))
    .optional()
    .describe(
      'For a field that the plugin adds to posts in REST: why a key of it may be missing, and where a person changes that.',
    ),
};
