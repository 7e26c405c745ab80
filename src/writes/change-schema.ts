import * as z from 'zod';
import { EFFECTS } from '../catalog/ability.js';

const values = z.record(z.string(), z.unknown());

const undoResult = z
  .enum(['restored', 'left alone', 'unfinished'])
  .describe(
    'restored: the record reads as it did before. left alone: it does not, since someone else has changed a field. unfinished: the undo can be run again.',
  );

export const changeStepSchema = z.object({
  number: z
    .int()
    .optional()
    .describe('Counts from 0 in the order of sending. A step that was not sent has none.'),
  action: z
    .enum(['create', 'update', 'trash', 'delete', 'run'])
    .describe("run is a call of a plugin's ability or route that does not say what it changes."),
  type: z.string().optional().describe('The stable name of the record type, such as post:page.'),
  id: z.union([z.number(), z.string()]).optional(),
  kind: z.string().describe('What people call the record, such as page.'),
  title: z.string(),
  link: z.string().optional(),
  status: z.enum(['done', 'failed', 'unknown', 'not sent']),
  changed: z.boolean().describe('The step left the site different, or may have.'),
  before: values.optional().describe('The fields that changed, as they were. For a delete, all of them.'),
  after: values
    .optional()
    .describe('The same fields afterwards, or as planned until that is known. For a create, all of them.'),
  withheld: z
    .array(z.string())
    .optional()
    .describe('Fields that changed and are not kept, since they are secret.'),
  notes: z.array(z.string()).optional(),
  losses: z.array(z.string()).optional().describe('The data that the step destroys, in words.'),
  irreversible: z.string().optional().describe('Why the step cannot be undone from before and after.'),
  lasting: z
    .string()
    .optional()
    .describe('What may stay stored when the step is undone from before and after.'),
  recorded: z.boolean().optional().describe('The companion plugin keeps its rows, and can put them back.'),
  recordedAs: z
    .int()
    .optional()
    .describe('The number of the step whose recording it shares, if one request carried both.'),
  follows: z
    .array(z.string())
    .optional()
    .describe('It was made because other steps changed these fields, and is undone only together with them.'),
  error: z.string().optional(),
  undoes: z
    .object({ change: z.string(), steps: z.array(z.int()), result: undoResult })
    .optional()
    .describe('The steps of an earlier change that this one takes back.'),
  undone: z
    .object({ result: undoResult, by: z.string().optional() })
    .optional()
    .describe('What the newest undo did to this step, and the id of that change.'),
});

export const changeSchema = z
  .object({
    version: z.literal(2),
    id: z.string(),
    time: z.iso.datetime(),
    site: z.string(),
    caller: z.string().describe('A keyed hash of the credential.'),
    user: z.string().optional().describe('The WordPress login.'),
    client: z.string(),
    ability: z.string(),
    effect: z.enum(EFFECTS).optional().describe('The effect that the call had, with its input.'),
    runningAt: z.iso
      .datetime()
      .optional()
      .describe('When the call last sent a step. Absent once it has ended.'),
    effects: z.array(z.string()).optional().describe("What the companion plugin saw a plugin's write do."),
    steps: z.array(changeStepSchema),
  })
  .describe('One call that wrote to a site, whether to one record or to many.');
