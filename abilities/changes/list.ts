import { type Change, type ChangeStep, describeTarget, fieldChangesOf } from '../../src/catalog/change.js';
import type { PlanContext } from '../../src/catalog/plan.js';
import { excerptsByField } from '../../src/util/excerpts.js';
import type { JsonObject } from '../../src/util/json.js';
import { localTime } from '../../src/util/time.js';
import { dateBound, hasZone, instantOf } from '../support/dates.js';
import { defineAbility } from '../support/define.js';
import { PAGING, type Paging, pageFrom, pageOf } from '../support/paging.js';
import { boolean, list, map, string } from '../support/schema.js';
import { mayRead } from '../support/type-groups.js';

interface ListInput extends Paging {
  change?: string;
  since?: string;
}

export const listChanges = defineAbility<ListInput>({
  name: 'wp/list-changes',
  label: 'List changes',
  description:
    'Lists what you changed on this site in the last 30 days, newest first: when, which items, and whether each change can be undone. With change, gives each item of that change, with its fields before and after.',
  category: 'wp-changes',
  effect: 'read',
  capability: 'read',
  input: {
    since: string(
      "Only changes from this day or time on, in the site's time zone, such as today or 2030-05-01.",
    ),
    change: string('The id of one change, to list its items.'),
    ...PAGING,
  },
  output: pageOf({
    change: string(),
    time: string(),
    ability: string(),
    targets: list(undefined, string()),
    steps: map(),
    undoable: boolean(),
    cannot_undo: string(),
    undone_by: string(),
    undoes: list(undefined, string()),
  }),
  ai: {
    use_when:
      'You are asked what you did or changed, you need the id of a change to undo, or a batch was cut off.',
    avoid_when: 'Someone else made the edit: use wp/list-revisions.',
    examples: [{}, { since: 'today' }],
    keywords: ['history', 'activity', 'recent changes', 'what did you change', 'today', 'log'],
  },
  async run({ change, since, ...paging }, context) {
    if (change) return listSteps(change, paging, context);
    const isInRange = fromDate(
      dateBound(
        'since',
        /^\s*today\s*$/i.test(since ?? '') ? localTime(context.timezone ?? 'UTC')?.slice(0, 10) : since,
      ),
      context,
    );
    const changes = (await context.changes.list()).filter(isInRange);
    return pageFrom(
      changes.map((each) => summaryOf(each, context)),
      paging,
    );
  },
});

const timeOf = ({ time }: Change, { timezone }: PlanContext): string =>
  localTime(timezone, Date.parse(time)) ?? time;

function fromDate(after: string | undefined, context: PlanContext): (change: Change) => boolean {
  if (after === undefined) return () => true;
  return (change) => instantOf(hasZone(after) ? change.time : timeOf(change, context)) >= instantOf(after);
}

function summaryOf(change: Change, context: PlanContext): JsonObject {
  const { id, ability, targets, counts, undoable, irreversible, undoneBy, undoes } = change;
  const more = (counts.done ?? 0) + (counts.unknown ?? 0) - targets.length;
  const isPlain = counts.done === targets.length && Object.keys(counts).length === 1;
  return {
    change: id,
    time: timeOf(change, context),
    ability,
    targets: [...targets.map(describeTarget), ...(more > 0 ? [`and ${more} more`] : [])],
    steps: isPlain
      ? undefined
      : Object.fromEntries(
          Object.entries(counts).map(([status, count]) => [status.replace(' ', '_'), count]),
        ),
    undoable: undoable && !undoneBy,
    cannot_undo: irreversible,
    undone_by: undoneBy,
    undoes: undoes?.length ? undoes : undefined,
  };
}

async function listSteps(id: string, paging: Paging, context: PlanContext): Promise<JsonObject> {
  const { change, steps } = await context.changes.read(id);
  const { items, ...page } = pageFrom(steps, paging);
  const { targets, ...summary } = summaryOf(change, context);
  return { ...summary, ...page, items: await Promise.all(items.map((step) => describeStep(step, context))) };
}

async function describeStep(step: ChangeStep, context: PlanContext): Promise<JsonObject> {
  const { action, kind, id, title, status, irreversible, error } = step;
  // What policy has hidden since is not read through its record.
  const type = context.recordType(step.type ?? '');
  const isReadable = type && mayRead(type, context);
  const changes =
    action === 'create' || !isReadable ? undefined : await excerptsByField(fieldChangesOf(step));
  return { action, kind, id, title, status, changes, cannot_undo: irreversible, error };
}
