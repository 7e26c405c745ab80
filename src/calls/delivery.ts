import type { Ability } from '../catalog/ability.js';
import type { PreparedCall, RunResult } from '../sources/source.js';
import { asAdapterError, SiteError } from '../util/errors.js';
import { asObject, asStrings } from '../util/json.js';
import { oneLine } from '../util/text.js';
import type { AbilityContext } from '../writes/context.js';
import { contextOf, type PlanServices } from './ability-context.js';
import type { Call, CallItem, CallResult } from './call.js';
import { LONGEST_WAIT_MS, type RetryAfterGate } from './retry-after.js';

const BACKOFF_MS = [200, 800];
const MAX_DATA_LENGTH = 1000;

export interface DeliveryServices extends PlanServices {
  readonly retryAfter: RetryAfterGate;
}

/** Sends a read, or with `inputs` several side by side. Each is tried again after a passing fault. */
export async function sendRead(call: Call, services: DeliveryServices): Promise<CallResult> {
  const { ability, site, items, entry, request, warnings, admission = 'allowed' } = call;
  const { signal } = call.context;
  const newContext = () => contextOf(call, items[0]?.prepared.client, services, signal);
  // The reads share a context, so that they share requests. It remembers failures too, so a retry gets a new one.
  const shared = newContext();
  const read = ({ prepared }: CallItem) => {
    let tries = 0;
    return attempt(call, services.retryAfter, isRepeatable(ability), () => {
      const context = tries++ === 0 ? shared : newContext();
      return 'run' in prepared ? prepared.run(context) : sendAsItIs(call, prepared, context, signal);
    });
  };
  await entry.admit(admission);
  const settled = await Promise.allSettled(items.map(read));
  const [first] = settled;
  const failure =
    first?.status === 'rejected' && settled.every(({ status }) => status === 'rejected')
      ? first.reason
      : undefined;
  site.observe(ability, failure);
  if (failure) throw failure;
  const values = settled.map((each) =>
    each.status === 'fulfilled' ? each.value : { error: entry.scrub(asAdapterError(each.reason)).toJSON() },
  );
  return { ability, site, value: request.inputs ? { items: values } : values[0], warnings: [...warnings] };
}

/** Sends a call of a plugin's ability or route once, and gives its value. */
export async function sendAsItIs(
  call: Call,
  prepared: PreparedCall,
  { rest }: AbilityContext,
  signal: AbortSignal | undefined,
): Promise<unknown> {
  if (!('send' in prepared)) throw new Error(`${call.ability.name} cannot be sent as it is.`);
  const { value, warnings = [] } = unlessReportedFailure(await prepared.send(rest, signal));
  for (const warning of warnings) call.warnings.add(warning);
  return value;
}

/** Runs `work` when the site will take it, and again after a passing fault if it `repeats`. */
export async function attempt<Result>(
  { site, context }: Call,
  retryAfter: RetryAfterGate,
  repeats: boolean,
  work: () => Promise<Result>,
): Promise<Result> {
  const backoffs = repeats ? [...BACKOFF_MS] : [];
  for (let backoffMs: number | undefined = 0; ; ) {
    await retryAfter.wait(site.address, backoffMs * (0.5 + Math.random()), context.signal);
    try {
      return await work();
    } catch (error) {
      if (error instanceof SiteError) retryAfter.note(site.address, error);
      backoffMs = isPassing(error) ? backoffs.shift() : undefined;
      if (backoffMs === undefined) throw error;
    }
  }
}

/** Config can call a write a read, and that must not make it repeatable. */
function isRepeatable({ annotations, effect }: Ability): boolean {
  return annotations.readonly === true && effect === 'read';
}

function isPassing(error: unknown): boolean {
  if (!(error instanceof SiteError) || (error.retryAfterMs ?? 0) > LONGEST_WAIT_MS) return false;
  return error.code === 'connection_lost' || [429, 502, 503].includes(error.status ?? 0);
}

/** Many plugins answer 200 with `{success: false, error}`, which an agent would take for success. */
function unlessReportedFailure(result: RunResult): RunResult {
  const { success, error, ...rest } = asObject(result.value);
  const { message = error, code } = asObject(error);
  const [reason] = success === false && typeof message === 'string' ? asStrings(message) : [];
  if (!reason) return result;
  const isBrief = Object.keys(rest).length > 0 && JSON.stringify(rest).length <= MAX_DATA_LENGTH;
  throw new SiteError(
    oneLine(asStrings(code ?? rest.code)[0] ?? 'ability_failed', 100),
    oneLine(reason, 600),
    {
      fault: 'refused',
      status: 200,
      details: isBrief ? { data: rest } : undefined,
    },
  );
}
