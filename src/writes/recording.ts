import { setTimeout as sleep } from 'node:timers/promises';
import type { RestClient, RestRequest, RestResponse } from '../site/rest.js';
import { SiteError } from '../util/errors.js';
import { asObject, asStrings, type JsonObject } from '../util/json.js';
import type { AbilityContext, WriteContext } from './context.js';
import type { RecordId } from './record-type.js';

export const CHANGES_ROUTE = '/wp-abilities-companion/v1/changes';
const REQUEST_HEADER = 'x-wp-abilities-record';
const ANSWER_HEADER = 'x-wp-abilities-recorded';
/** The pauses before asking again about a request that is still running. */
const WAITS_MS = [300, 700, 2000];

/** What the companion plugin saw a step do to the database. */
export interface Recording {
  /** The number that the site has it under. Steps that were sent in one request share it. */
  readonly step: number;
  /** Rows changed, other than bookkeeping. */
  readonly changed: boolean;
  /** Short sentences in the owner's words. */
  readonly effects: readonly string[];
  /** The records that were deleted for good. */
  readonly destroyed: readonly string[];
  readonly cannotUndo: string | undefined;
  /** It sent mail or a request, or deleted a file. */
  readonly outside: boolean;
  /** These two are known only where the site was asked afterwards: the HTTP status that it answered with, and what it made. */
  readonly status?: number | undefined;
  readonly created?: readonly { readonly kind: string; readonly id: RecordId }[];
}

export const recordsWrites = ({ site }: Pick<AbilityContext, 'site'>): boolean =>
  site.companion.includes('recordings');

/** Has the site record the writes of one change, and collects what it says of them. */
export class Recorder {
  readonly #origin: { readonly change: string; readonly ability: string; readonly client: string };
  readonly #recordings = new Map<number, Recording>();
  /** By the headers of an answer, the first step that got it. Several get one answer if one request carried them all. */
  readonly #firstSteps = new WeakMap<object, number>();
  #requests = 0;

  constructor(change: string, ability: string, client: string) {
    this.#origin = { change, ability, client };
  }

  /** What the answers have said of a step so far. */
  of(step: number): Recording | undefined {
    return this.#recordings.get(step);
  }

  /** Whether one request carried this step with others, so that its recording does not tell what this one did. */
  isShared(step: number): boolean {
    const own = this.of(step)?.step;
    return [...this.#recordings].some(([other, recording]) => other !== step && recording.step === own);
  }

  /**
   * The context in which one step's writes are recorded. With `keep_data`, the site takes back a request that destroys
   * records. `anyMethod` is for plugins' own code, which may write in a GET.
   */
  contextFor(
    context: WriteContext,
    step: number,
    {
      anyMethod,
      ...more
    }: { readonly anyMethod: boolean; readonly keep_data: boolean; readonly undoes: string | undefined },
  ): WriteContext {
    const header = encodeURIComponent(JSON.stringify({ ...this.#origin, step, ...more }));
    const record = async (request: RestRequest, send: RestClient['request']) => {
      if (!anyMethod && (request.method ?? 'GET') === 'GET') return send(request);
      const response = await send({ ...request, headers: { ...request.headers, [REQUEST_HEADER]: header } });
      this.#hear(step, response);
      return response;
    };
    return {
      ...context,
      rest: { request: (request) => record(request, (each) => context.rest.request(each)) },
      batch: (request, options) => record(request, (each) => context.batch(each, options)),
    };
  }

  /**
   * Asks the site what a step did, for when its answer does not say. Gives null if the site has no trace of the step,
   * and undefined if it cannot be asked or is still at work on it.
   */
  async ask(step: number, context: AbilityContext): Promise<Recording | null | undefined> {
    const change = await context.once('recordings', () => this.#readFinished(context.rest));
    const found = stepsIn(change).find((each) => each.step === (this.of(step)?.step ?? step));
    if (!change || (found && !found.finished)) return undefined;
    if (!found) return null;
    const recording = {
      ...toRecording(Number(found.step), found),
      status: found.status,
      created: found.created,
    } as Recording;
    this.#recordings.set(step, recording);
    return recording;
  }

  /** What the whole change did, in a few sentences. */
  async effects(rest: RestClient): Promise<readonly string[] | undefined> {
    const [first, ...others] = this.#recordings.values();
    if (!first) return undefined;
    const isOneRequest = this.#requests <= 1 && others.every(({ step }) => step === first.step);
    return isOneRequest
      ? first.effects
      : this.#readFinished(rest).then((change) => change && asStrings(change.effects));
  }

  /** Tells the site which steps of an earlier change this one has put back, so that wp-admin shows them as undone. */
  async reportUndone(change: string, steps: readonly number[], rest: RestClient): Promise<void> {
    const body = { steps, by: this.#origin.change };
    // The undo has happened either way, and an undo in wp-admin would find that nothing is left to do.
    await rest.request({ route: `${CHANGES_ROUTE}/${change}/undone`, method: 'POST', body }).catch(() => {});
  }

  #hear(step: number, { headers }: RestResponse): void {
    const first = this.#firstSteps.get(headers) ?? step;
    if (!this.#firstSteps.has(headers)) this.#requests++;
    this.#firstSteps.set(headers, first);
    const text = headers.get(ANSWER_HEADER);
    if (!text) return;
    const [earlier, latest] = [this.of(step), toRecording(first, JSON.parse(decodeURIComponent(text)))];
    this.#recordings.set(step, {
      ...latest,
      changed: latest.changed || Boolean(earlier?.changed),
      destroyed: [...(earlier?.destroyed ?? []), ...latest.destroyed],
      cannotUndo: earlier?.cannotUndo ?? latest.cannotUndo,
      outside: latest.outside || Boolean(earlier?.outside),
    });
  }

  async #readFinished(rest: RestClient): Promise<JsonObject | undefined> {
    for (const waitMs of [...WAITS_MS, undefined]) {
      const change = await rest.request({ route: `${CHANGES_ROUTE}/${this.#origin.change}` }).then(
        ({ body }) => asObject(body),
        (error) => (error instanceof SiteError && error.code === 'change_not_recorded' ? {} : undefined),
      );
      if (waitMs === undefined || stepsIn(change).every(({ finished }) => finished)) return change;
      await sleep(waitMs);
    }
  }
}

export const stepsIn = (answer: unknown): JsonObject[] =>
  Object.values(asObject(answer).steps ?? []).map(asObject);

function toRecording(
  step: number,
  { changed, effects, destroyed, cannot_undo, outside }: JsonObject,
): Recording {
  return {
    step,
    changed: changed === true,
    effects: asStrings(effects),
    destroyed: asStrings(destroyed),
    cannotUndo: asStrings(cannot_undo)[0],
    outside: outside === true,
  };
}
