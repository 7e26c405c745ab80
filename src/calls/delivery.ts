import type { Ability } from '../catalog/ability.js';
import type { RunResult } from '../catalog/source.js';
import { SiteError } from '../util/errors.js';
import { asObject, asStrings } from '../util/json.js';
import { oneLine } from '../util/text.js';
import type { Call, CallResult } from './call.js';
import { LONGEST_WAIT_MS, type RetryAfterGate } from './retry-after.js';

const BACKOFF_MS = [200, 800];
const MAX_DATA_LENGTH = 1000;

/** Sends a call. A read is tried again after a passing fault; a write is sent once. */
export async function deliver(
  { site, ability, prepared, context: { signal } }: Call,
  retryAfter: RetryAfterGate,
): Promise<CallResult> {
  const backoffs = isRepeatable(ability) ? [...BACKOFF_MS] : [];
  for (let backoffMs: number | undefined = 0; ; ) {
    await retryAfter.wait(site.address, backoffMs * (0.5 + Math.random()), signal);
    try {
      const result = await prepared.send(signal);
      site.observe(ability, undefined);
      return { ability, site, warnings: [], ...unlessReportedFailure(result) };
    } catch (error) {
      if (error instanceof SiteError) retryAfter.note(site.address, error);
      backoffMs = isPassing(error) ? backoffs.shift() : undefined;
      if (backoffMs !== undefined) continue;
      site.observe(ability, error);
      throw error;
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
