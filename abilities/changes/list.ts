import { excerptsByField } from '../../src/util/excerpts.js';
import type { JsonObject } from '../../src/util/json.js';
import { localTime } from '../../src/util/time.js';
import {
  type Change,
  type ChangeStep,
  describeTarget,
  fieldChangesOf,
  isReversible,
  summarizeChange,
} from '../../src/writes/change.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { dateBound, hasZone, instantOf } from '../support/dates.js';
import { defineAbility } from '../support/define.js';
import { PAGING, type Paging, pageFrom, pageOf } from '../support/paging.js';
import { boolean, list, map, string } from '../support/schema.js';
import { mayRead } from '../support/type-groups.js';

const TARGETS_NAMED = 5;

interface ListInput extends Paging {
  change?: string;
  since?: string;
  target?: number | string;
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
    target: {
      type: ['integer', 'string'],
      description: 'Only the changes that touched the item with this id.',
    },
    ...PAGING,
  },
  output: pageOf({
    change: string(),
    time: string(),
    ability: string(),
    targets: list(undefined, string()),
    changes: map(),
    steps: map(),
    effects: string(),
    undoable: boolean(),
    cannot_undo: string(),
    partly_undone: string(),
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
  async run({ change, since, target, ...paging }, context) {
    if (change) return listSteps(change, paging, context);
    const isInRange = fromDate(
      dateBound(
        'since',
        /^\s*today\s*$/i.test(since ?? '') ? localTime(context.site.timezone ?? 'UTC')?.slice(0, 10) : since,
      ),
      context,
    );
    const changes = (await context.caller.changes.list()).filter(isInRange);
    if (target !== undefined) return listChangesTo(String(target).trim(), changes, paging, context);
    return pageFrom(
      changes.map((each) => summaryOf(each, context)),
      paging,
    );
  },
});

const timeOf = ({ time }: Change, { site: { timezone } }: AbilityContext): string =>
  localTime(timezone, Date.parse(time)) ?? time;

function fromDate(after: string | undefined, context: AbilityContext): (change: Change) => boolean {
  if (after === undefined) return () => true;
  return (change) => instantOf(hasZone(after) ? change.time : timeOf(change, context)) >= instantOf(after);
}

function summaryOf(change: Change, context: AbilityContext): JsonObject {
  const { state, counts, changed, restored, undoable, irreversible, lasting, undoneBy, undoes } =
    summarizeChange(change);
  const more = changed.length - TARGETS_NAMED;
  const isPlain = more <= 0 && counts.done === change.steps.length;
  return {
    change: change.id,
    time: timeOf(change, context),
    ability: change.ability,
    targets: [
      ...changed.slice(0, TARGETS_NAMED).map(describeTarget),
      ...(more > 0 ? [`and ${more} more`] : []),
    ],
    steps: isPlain
      ? undefined
      : Object.fromEntries(
          Object.entries(counts).map(([status, count]) => [status.replace(' ', '_'), count]),
        ),
    effects: change.effects?.join(' ') || undefined,
    undoable,
    cannot_undo: irreversible ?? lasting,
    partly_undone: state === 'partly undone' ? `${restored} of ${changed.length} put back` : undefined,
    undone_by: undoneBy,
    undoes: undoes.length > 0 ? undoes : undefined,
  };
}

/** Each change says what it did to that item, so that the right one can be picked without another call. */
async function listChangesTo(
  id: string,
  changes: readonly Change[],
  paging: Paging,
  context: AbilityContext,
): Promise<JsonObject> {
  const isTarget = (step: ChangeStep) => step.changed && String(step.id) === id;
  const { items, ...page } = pageFrom(
    changes.filter(({ steps }) => steps.some(isTarget)),
    paging,
  );
  const described = items.map(async (change) => {
    const steps = (await context.caller.changes.read(change.id)).steps.filter(isTarget);
    const details = await Promise.all(steps.map((step) => describeStep(step, context)));
    const others = change.steps.filter((step) => step.changed).length - steps.length;
    return {
      ...summaryOf(change, context),
      targets: [...steps.map(describeTarget), ...(others > 0 ? [`and ${others} more`] : [])],
      changes: Object.assign({}, ...details.map((each) => each.changes)),
    };
  });
  return { ...page, items: await Promise.all(described) };
}

async function listSteps(id: string, paging: Paging, context: AbilityContext): Promise<JsonObject> {
  const change = await context.caller.changes.read(id);
  const { items, ...page } = pageFrom(change.steps, paging);
  const { targets, ...summary } = summaryOf(change, context);
  return { ...summary, ...page, items: await Promise.all(items.map((step) => describeStep(step, context))) };
}

async function describeStep(step: ChangeStep, context: AbilityContext): Promise<JsonObject> {
  const { action, kind, id, title, status, irreversible, undone, error } = step;
  // What policy has hidden since is not read through its record.
  const type = context.records.type(step.type ?? '');
  const isReadable = type && mayRead(type, context);
  const changes =
    action === 'create' || !isReadable ? undefined : await excerptsByField(fieldChangesOf(step));
  return {
    action,
    kind,
    id,
    title,
    status,
    changes,
    undo: undone?.result,
    cannot_undo: isReversible(step) ? undefined : irreversible,
    error,
  };
}
