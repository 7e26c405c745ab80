import * as z from 'zod';

const phpName = z.string().regex(/^[\w\\]+$/);
const path = z
  .string()
  .regex(/^(content|meta\.[\w-]+)(\.[\w*-]+)*$/, 'expected a path that starts with content or meta.KEY');

const setting = z.strictObject({
  key: z.string().optional().describe('The key that stores it, where that is not its name.'),
  type: z
    .enum(['text', 'html', 'flag', 'recipients'])
    .optional()
    .describe(
      'A flag is stored as "1", or left out. Recipients are email addresses or tags, with commas between them.',
    ),
  choices: z.array(z.string()).optional(),
  brings: z
    .record(z.string(), z.record(z.string(), z.unknown()))
    .optional()
    .describe('By choice, the keys that an item then needs too. Those that it has already stay.'),
  only_if: z
    .record(z.string(), z.string())
    .optional()
    .describe('The values that other keys of the item must have for this setting to be used.'),
});

const part = z.strictObject({
  name: z
    .string()
    .regex(/^[a-z][a-z_\d]*$/)
    .describe("The owner's word for one, which also starts its ref."),
  at: path.describe('Where it is stored. `*` stands for each item of the part that is listed before it.'),
  form: z
    .enum(['one', 'keyed', 'rows', 'paragraphs'])
    .describe(
      'One object; an object of items by their ids; a list of rows of cells; or a text with empty lines between its items.',
    ),
  settings: z
    .record(z.string(), setting)
    .optional()
    .describe('What can be set, by name. The first is its main text.'),
  fixed: z.boolean().optional().describe('Its items cannot be added, moved or removed.'),
  next_id: path.optional().describe('The counter that holds the id of the next item.'),
  new: z.record(z.string(), z.unknown()).optional().describe('What a new item has besides its main text.'),
  flags: path.optional().describe('A list that has one entry for each row, and must move with the rows.'),
  note: z.string().optional().describe('What to tell whoever adds or removes an item.'),
});

const document = z.strictObject({
  post_type: z.string(),
  kind: z.string().describe("The owner's word for one, such as `table`."),
  capability: z.string().describe("What a user needs to edit one. It is checked with the post's id."),
  fields: z.array(path).min(1).describe('The fields of the post that hold it. JSON in them is decoded.'),
  shortcode: z.string().describe('How a page shows it. "{id}" stands for its id.'),
  shortcode_id: z
    .union([
      z.strictObject({ option: z.string(), key: z.string() }),
      z.strictObject({ meta: z.string(), length: z.int() }),
    ])
    .optional()
    .describe(
      "Where that is not the post's id: a JSON option that maps it to the post's id, or the start of a meta value.",
    ),
  after_save: z
    .strictObject({ class: phpName, property: phpName, method: phpName })
    .optional()
    .describe(
      "A method of the object in a static property, which clears the plugin's caches. It is called with the shortcode's id.",
    ),
  parts: z.array(part).min(1),
});

export const documentSections = {
  documents: z
    .array(document)
    .optional()
    .describe(
      'The tables, forms and the like that the plugin keeps in posts. They are edited through the companion.',
    ),
  customizer: z
    .strictObject({
      filter: z.string().describe("The filter whose result lists the theme's sections and controls."),
      id: z.string().describe("The key of an entry's id."),
      label: z.string().describe("The key of an entry's label."),
      type: z.string().describe("The key of an entry's kind of control."),
      not_settings: z
        .array(z.string())
        .describe('The kinds of control that only lay others out, and whose values do nothing.'),
      option: z.string().describe('The option that stores a setting whose id does not name one.'),
    })
    .optional()
    .describe('For a theme that gives its controls only to its own JavaScript.'),
  classic_editor: z
    .strictObject({
      file: z
        .string()
        .describe(
          'A script of the plugin, by which a user who cannot list plugins can tell that it is installed.',
        ),
    })
    .optional()
    .describe('The plugin replaces the block editor with the classic one.'),
};

export type DocumentRules = z.infer<typeof document>;
export type PartRules = z.infer<typeof part>;
