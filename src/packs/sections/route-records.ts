import * as z from 'zod';

const text = z.string().min(1);
const names = z.array(text);
const values = z.record(z.string(), z.unknown());

export const path = z
  .string()
  .regex(/^(\/([\w-]+|\{\w+\}))+$/, 'expected a path inside the namespace, such as /items/{id}');

export const condition = z
  .record(z.string(), z.union([z.literal([true, 'number', 'text', 'filled', 'day']), z.array(z.unknown())]))
  .describe(
    'Dotted paths, in which `*` is any item. Each has the values that count, `true` for any value, "number" for any number, "text" for any other text, "filled" for any value but an empty one or zero, or "day" for a date without a time.',
  );

const places = z.array(z.strictObject({ path: text, if: condition.optional() }));

const placeholderTexts = z.strictObject({
  in: places.describe('The texts, or objects of texts, as dotted paths.'),
  pattern: text.refine(isRegExp, 'expected a regular expression').describe('Its first group is the name.'),
});

function isRegExp(source: string): boolean {
  try {
    return Boolean(new RegExp(source));
  } catch {
    return false;
  }
}

const field = z
  .strictObject({
    from: places.describe(
      'Where the answer has the value in the form that the route takes. The first that applies is used.',
    ),
    escaped: z.boolean().describe('The answer gives it with HTML entities.'),
    empty_if_equals: text.describe('The answer shows this other field in place of an empty value.'),
    displayed: z.boolean().describe('The answer gives it only as it is displayed, so it cannot be put back.'),
    respelled: z
      .union([z.literal(true), condition])
      .describe(
        'The plugin stores it in a form of its own, always or for such a record. Any new value then counts.',
      ),
    unset_as: text.describe(
      'What the answer gives while no value is stored. An empty text is sent in its place.',
    ),
    none: z.unknown().describe('The value that empties it.'),
    always: z
      .boolean()
      .describe('The route resets it unless it is sent, so every update sends the stored value.'),
    follows: names.describe('It is derived from these fields, and may change when one of them is set.'),
    html: z
      .enum(['post', 'basic'])
      .describe("Which of WordPress's HTML filters the plugin applies, whoever saves."),
    resaved_with: names.describe('Setting one of these saves this text again, through the filter.'),
    members: names.describe('For an object or a list of objects, the members that the route takes back.'),
    merges: z
      .union([z.literal(true), values])
      .describe('The route keeps what is left out. For a list, give the members that remove an item.'),
    if_ignored: text.describe('What to tell the agent when the plugin ignores the value.'),
    chosen_from: z
      .strictObject({
        record: path.describe('The record that offers the choices.'),
        list: text.describe("That record's list. An item names one of its entries by id or name."),
        if: condition.optional().describe('Only such entries count.'),
        value: text.describe("The item's member that holds the chosen value."),
        among: text.describe("The entry's member that lists the values."),
        hint: text.describe('How to add a choice.'),
      })
      .describe('For a list whose items must be offered by another record. Any other item is refused.'),
  })
  .partial();

export const record = z
  .strictObject({
    also_at: z.array(path).describe('Other paths of the same item.'),
    title: text.describe('The field that people know it by.'),
    list: z
      .strictObject({ query: values, at: text.optional() })
      .describe(
        'Reads items through the list above their path. In `query`, "{ids}" stands for up to 100 ids and "{id}" for one. `at` is where the answer has the list.',
      ),
    post: z
      .string()
      .regex(/^\/wp\/v2\/[\w-]+$/)
      .describe(
        "WordPress's own route for these posts. `from` finds the stored text under `post`. An update of only that text is sent there.",
      ),
    post_meta: names.describe(
      "Custom fields that the plugin rewrites when an update through WordPress's own route leaves them out. They are sent along.",
    ),
    batch: z
      .boolean()
      .describe('`batch` beside its path takes `create` and `update` lists, as in WooCommerce.'),
    remove: z
      .strictObject({ path: path.optional(), input: values.optional() })
      .describe(
        'How to delete a new item without a trace, which undoes its create: DELETE on its own path, or POST on `path`. In `input`, "{id}" stands for its id.',
      ),
    volatile: names.describe(
      'Fields that change by themselves or only repeat others. They are never compared.',
    ),
    conflicts: z
      .array(
        z.strictObject({
          given: condition.describe('The call sets at least one of these.'),
          with: condition.describe('The record would then have all of these. A missing value counts as "".'),
          refuse: text.describe('Why the value would have no effect, and what to send.'),
        }),
      )
      .describe('Values that the plugin stores and does not use. A create or an update with one is refused.'),
    placeholders: z
      .strictObject({
        declared: placeholderTexts,
        used: placeholderTexts,
        unused: text.describe('The note for `{names}` that are declared and not used.'),
        undeclared: text.describe('The note for `{names}` that are used and not declared.'),
      })
      .describe("Names that one text declares and others use, as a form's fields are used in its emails."),
    hidden_writes: z
      .array(
        z.strictObject({
          given: condition.optional().describe('Applies only if the update sets one of these.'),
          stored: condition.optional().describe('Applies only if the stored record has all of these.'),
          unless: condition.optional().describe('Does not apply if the stored record has one of these.'),
          note: text.optional().describe('What the result of an update says.'),
          undo_note: text.describe('What an undo without the companion says under not_undone.'),
        }),
      )
      .describe('What an update through the route also stores, although the item reads the same.'),
    fields: z.record(z.string(), field),
  })
  .partial();

export type Condition = z.infer<typeof condition>;
export type FieldRules = z.infer<typeof field>;
export type RecordRules = z.infer<typeof record>;
