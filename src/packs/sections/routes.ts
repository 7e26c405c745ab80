import * as z from 'zod';
import { wordingShape } from './abilities.js';
import { condition, path, record } from './route-records.js';

const text = z.string().min(1);
const names = z.array(text);
const values = z.record(z.string(), z.unknown());

const guard = z
  .strictObject({
    given: condition.describe('Applies only if the call sets at least one of these.'),
    missing: names.describe('Applies only if the call leaves out all of these.'),
    stored: condition.describe('Applies only if the stored record has all of these.'),
    refuse: text.describe('Refuses the call with this message.'),
    loses: text.describe(
      'What is lost. It makes the call destructive, and its confirmation says this first.',
    ),
    note: text.describe('What a confirmation and the result should say.'),
    irreversible: text.describe('Why sending the earlier values would not undo it.'),
    outside_database: z
      .boolean()
      .describe('It moves money or deletes files, so no recording can undo it either.'),
  })
  .partial()
  .refine(
    ({ refuse, loses, note, irreversible }) => refuse ?? loses ?? note ?? irreversible,
    'give refuse, loses, note or irreversible',
  )
  .describe('In its texts, `{amount}` is an input and `{stored.total}` is a field of the stored record.');

const operation = z
  .strictObject({
    ...wordingShape,
    errors: z.record(z.string(), text).describe("What to do about each of the plugin's error codes."),
    effect: z
      .enum(['read', 'write', 'destructive'])
      .describe('Its effect, where the method and path mislead.'),
    input: z
      .record(z.string(), values)
      .describe(
        'JSON Schemas of the main arguments, which are shown first. One with a `type` replaces what the route declares, and any other adds to it.',
      ),
    required: names.describe('Arguments that it needs and does not declare as required.'),
    defaults: values.describe('Sent unless the call gives them. Those that are not arguments stay hidden.'),
    show: names.describe(
      'The fields of a result, unless others are asked for. A list also takes dotted paths.',
    ),
    answer: text.describe('Where the record is in the answer, as a dotted path.'),
    fails_if: condition.describe('An answer with all of these values is a failure, whatever its status.'),
    about: path.describe(
      "The record that its guards call `stored`, if that is not the route's own. A list is under `items`.",
    ),
    listed_in: text.describe(
      'For a create: the list in the `about` record that gains the new item. After one of `errors`, it shows whether the item was made.',
    ),
    guards: z.array(guard),
  })
  .partial();

export const routeSections = {
  routes: z
    .strictObject({
      namespace: text.describe(
        'The namespace that `--routes auto` turns on. The rules hold for all its versions.',
      ),
      copies: names
        .optional()
        .describe('Other namespaces that have the same routes, for which the rules hold too.'),
      amounts: names
        .optional()
        .describe(
          'Arguments, at any depth, that must be plain numbers, since the plugin would read "6,50" as 650.',
        ),
      operations: z
        .record(
          z.string().regex(/^(GET|POST|DELETE) \/\S+$/, 'expected a method and a path, as in "GET /items"'),
          operation,
        )
        .describe(
          'By method and path; POST also stands for PUT and PATCH. `auto` offers those with a description.',
        ),
      records: z
        .record(path, record)
        .optional()
        .describe('How each kind of item is stored, by the path of one item.'),
    })
    .optional()
    .describe("How the plugin's REST routes really behave."),
  volatile_fields: names
    .optional()
    .describe("Fields that it computes and adds to other plugins' answers. They are never compared."),
};

export type OperationRules = z.infer<typeof operation>;
export type Guard = z.infer<typeof guard>;
