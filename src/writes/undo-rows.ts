import type { RestClient, RestRequest } from '../site/rest.js';
import { AdapterError, SiteError } from '../util/errors.js';
import { asObject, asStrings } from '../util/json.js';
import type { Carrier } from './batch.js';
import type { Change, ChangeStep } from './change.js';
import type { AbilityContext } from './context.js';
import type { PlannedStep } from './plan.js';
import type { RecordType } from './record-type.js';
import { CHANGES_ROUTE, stepsIn } from './recording.js';

/** A step that puts rows back has this type name, followed by the ability whose work the rows are. */
const ROWS = 'rows:';

const undoRequest = (change: string, steps: readonly number[], more = {}): RestRequest => ({
  route: `${CHANGES_ROUTE}/${change}/undo`,
  method: 'POST',
  body: { steps: [...new Set(steps)], ...more },
});

/** The site undoes many steps of one change in one request. */
const carrierFor = (change: string): Carrier => ({
  name: `undo ${change}`,
  combine: (requests) =>
    undoRequest(
      change,
      requests.flatMap(({ body }) => asObject(body).steps as number[]),
    ),
  split: (response, requests) => requests.map(() => response),
});

/** The ability that a step's rows come from. An undo by rows passes policy as that ability. */
const abilityOfRows = (change: Change, { type = '' }: ChangeStep): string =>
  type.startsWith(ROWS) ? type.slice(ROWS.length) : change.ability;

export const isRowsStep = ({ type }: PlannedStep): boolean => type.name.startsWith(ROWS);

/** Asks the site which recorded steps it would not put back now, and why. */
export async function findObstacles(
  change: Change,
  steps: readonly number[],
  { rest, site }: AbilityContext,
): Promise<ReadonlyMap<number, string>> {
  if (steps.length === 0) return new Map();
  return rest.request(undoRequest(change.id, steps, { dry_run: true })).then(
    ({ body }) => obstaclesIn(body, steps),
    (error) => {
      if (!(error instanceof SiteError) || error.fault !== 'refused') throw error;
      const reason =
        error.code === 'change_not_recorded'
          ? 'The site gives a recording only to the login that made it, and has none for this login.'
          : error.message;
      const page = `${site.adminUrl}tools.php?page=wp-abilities-changes&change=${change.id}`;
      const advice = `${reason} An administrator can undo it in wp-admin: ${page}`;
      return new Map(steps.map((step) => [step, advice]));
    },
  );
}

/** The step that has the site put back the rows of `steps`. It needs the effect that the change had. */
export function rowsStep(
  change: Change,
  of: ChangeStep,
  steps: readonly number[],
  context: AbilityContext,
): PlannedStep {
  const ability = abilityOfRows(change, of);
  const type: RecordType = {
    name: ROWS + ability,
    label: of.kind,
    access: { run: ability, group: context.records.type(of.type ?? '')?.access.group },
    sending: { batches: true },
    read: () => Promise.reject(new Error('Rows stay on the site.')),
    async write(_, { batch }) {
      const { body } = await batch(undoRequest(change.id, steps), { via: carrierFor(change.id) });
      const [obstacle] = obstaclesIn(body, steps).values();
      if (obstacle) throw new AdapterError('not_undone', obstacle);
      const own = stepsIn(body).filter(({ step }) => steps.includes(Number(step)));
      return { notes: own.flatMap(({ notes }) => asStrings(notes)) };
    },
  };
  const irreversible = "Only the site's recording can undo it.";
  return { action: 'run', type, id: of.id, fields: { title: of.title }, effect: change.effect, irreversible };
}

/** Has the site put back one step of the change that is being made. Gives what it says has stayed, or undefined if it did not. */
export function takeBackRows(change: string, step: number, rest: RestClient): Promise<string[] | undefined> {
  return rest.request(undoRequest(change, [step])).then(
    ({ body }) => (obstaclesIn(body, [step]).size === 0 ? asStrings(stepsIn(body)[0]?.stays) : undefined),
    () => undefined,
  );
}

function obstaclesIn(answer: unknown, steps: readonly number[]): Map<number, string> {
  const results = new Map(stepsIn(answer).map((result) => [result.step, result]));
  return new Map(
    steps
      .filter((step) => results.get(step)?.status !== 'restored')
      .map((step) => [step, asStrings(results.get(step)?.reason)[0] ?? 'The site has no recording of it.']),
  );
}
