import type { Ability } from '../catalog/ability.js';
import type { RunResult } from '../catalog/source.js';
import { SiteError } from '../util/errors.js';
import { asObject, asStrings } from '../util/json.js';
import { oneLine } from '../util/text.js';
import type { Call, CallItem, CallResult } from './call.js';
import { environmentOf, type PlanServices } from './plan-context.js';
import { LONGEST_WAIT_MS, type RetryAfterGate } from './retry-after.js';

const BACKOFF_MS = [200, 800];
const MAX_DATA_LENGTH = 1000;

export interface DeliveryServices extends PlanServices {
  readonly retryAfter: RetryAfterGate;
}

export async function sendRead(call: Call, services: DeliveryServices): Promise<CallResult> {
  const { ability, site, items, entry, warnings, admission = 'allowed' } = call;
  await entry.admit(admission);
  const [value] = await Promise.all(items.map((item) => deliver(call, item, services)));
  return { ability, site, value, warnings: [...warnings] };
}

/** Sends one item that has no plan, and gives its value. A read is tried again after a passing fault; a write is sent once. */
export async function deliver(
  call: Call,
  { prepared }: CallItem,
  services: DeliveryServices,
): Promise<unknown> {
  const { site, ability, context } = call;
  const send = async (): Promise<RunResult> => {
    if ('send' in prepared) return prepared.send(context.signal);
    if ('run' in prepared)
      return { value: await prepared.run(environmentOf(call, prepared.client, services).planContext()) };
    throw new Error(`${ability.name} was not planned.`);
  };
  try {
    const { value, warnings = [] } = unlessReportedFailure(
      await attempt(call, services.retryAfter, isRepeatable(ability), send),
    );
    for (const warning of warnings) call.warnings.add(warning);
    site.observe(ability, undefined);
    return value;
  } catch (error) {
    site.observe(ability, error);
    throw error;
  }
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
