import * as z from 'zod';

const table = z.string().regex(/^\w+$/).describe("A table's name without the site's prefix.");
const column = z
  .string()
  .regex(/^[a-z0-9_]+$/)
  .describe("A column's name in lower case.");
const columns = z.array(column).min(1);
const values = z.array(z.string().min(1)).min(1);
const kind = z.string().regex(/^[a-z][a-z0-9_-]*$/);

const rows = z.strictObject({
  table: z
    .string()
    .regex(/^[\w*]+$/)
    .describe("A table's name without the site's prefix. `*` stands for any characters."),
  where: z
    .record(column, values)
    .optional()
    .describe(
      'Only rows in which each of these columns has one of its values. `*` stands for any characters.',
    ),
});

const record = z.strictObject({
  kind: kind.describe('Names this kind of record in `money`, and in the targets of a change.'),
  table,
  where: rows.shape.where,
  one: z.string().max(30).describe("The owner's word for one, such as `variation`."),
  many: z.string().max(30).describe("The owner's word for several."),
  title: column.optional().describe('The column that holds its name. Without one, it is named by its id.'),
  parent: column.optional().describe('The column that holds the id of its parent, in the same table.'),
  capability: z
    .string()
    .optional()
    .describe(
      'For a record in a table of its own: what a user who is no administrator needs to undo its change.',
    ),
});

const link = z.strictObject({
  table,
  where: z.record(column, values).optional().describe('Only rows with exactly these values.'),
  column: column.describe('The column that holds the id of the other row.'),
  to: table,
  relation: z
    .enum(['part-of', 'needs', 'mentions'])
    .describe(
      'An undo never removes a row that a later row links to. With `needs` or `part-of`, it also never restores a row whose target is gone. With `part-of`, a change to the row is told as a change to its target.',
    ),
});

/** What the companion needs to describe and undo a plugin's writes. It has its own copy of these sections. */
export const recordingSections = {
  bookkeeping: z
    .array(rows)
    .optional()
    .describe('Rows that are neither recorded nor restored: locks, sessions, logs and job queues.'),
  unsearched: z
    .array(rows)
    .optional()
    .describe(
      'Post types, meta and options that find and replace never read, besides those whose names say so.',
    ),
  caches: z
    .array(rows)
    .optional()
    .describe(
      'Options and post meta that the plugin builds again when they are missing. They are bookkeeping, and an undo deletes those that the change touched.',
    ),
  incidental: z
    .array(
      rows.extend({
        columns: columns.optional(),
        keys: values.optional().describe('Only these keys of the serialised or JSON value in those columns.'),
      }),
    )
    .optional()
    .describe(
      'Rows or columns, such as the time of the last edit, that are restored if they have not changed since, and never stop an undo.',
    ),
  credentials: z
    .array(rows.extend({ columns }))
    .optional()
    .describe('Passwords and keys that give access to the site. They are never stored or brought back.'),
  records: z
    .array(record)
    .optional()
    .describe('The things that an owner would name, and would miss if they were deleted.'),
  fields: z
    .array(z.strictObject({ table, labels: z.record(z.string(), z.string().max(30)) }))
    .optional()
    .describe(
      "The owner's words for columns, meta keys and options; a key inside a value follows after a dot. wp-admin shows the values of these fields, so list no secret.",
    ),
  links: z.array(link).optional().describe('Which rows refer to which.'),
  unique: z
    .array(
      rows.extend({
        columns,
        repeats: z.boolean().optional().describe('Rows may share the values, so only a newer row counts.'),
      }),
    )
    .optional()
    .describe('Values that an undo must not restore if another row has taken them, where no index says so.'),
  money: z
    .array(z.strictObject({ kind, when: z.enum(['created', 'changed-with-request']) }))
    .optional()
    .describe(
      'A write moves money when it creates a record of this kind, or changes one and also calls another server. It is then not undone by rows.',
    ),
  job_hooks: values
    .optional()
    .describe(
      'The actions that fire when it queues a background job. An undo says that such jobs are not cancelled.',
    ),
  destroys: z
    .array(z.strictObject({ ability: z.string(), inputs: values }))
    .optional()
    .describe(
      'Abilities that destroy records only for these inputs. Any other ability that does so in a plain write is destructive from then on.',
    ),
};
