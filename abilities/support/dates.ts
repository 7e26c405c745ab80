import { AdapterError } from '../../src/util/errors.js';
import { asObject } from '../../src/util/json.js';
import { oneLine } from '../../src/util/text.js';
import type { AbilityContext } from '../../src/writes/context.js';
import { invalid } from './refusal.js';

const HOUR_MS = 3_600_000;
/** WordPress publishes at once what is due within a minute. */
const LEAST_DELAY_MS = 60_000;
/** No time zone is further from UTC. */
const WIDEST_OFFSET_MS = 15 * HOUR_MS;
const DATE_AND_TIME = /^(\d{4}-\d\d-\d\d)(?:[T ](\d\d:\d\d)(:\d\d(?:\.\d+)?)?(Z|[+-]\d\d:\d\d)?)?$/i;

export const hasZone = (date: string): boolean => /\d[T ].*[Z+-]/i.test(date);

/** To the second. A date without a zone is read as UTC. */
export function instantOf(date: string): number {
  const text = date.replace(' ', 'T').replace(/\.\d+/, '').toUpperCase();
  return Date.parse(hasZone(text) ? text : `${text}Z`);
}

/** WordPress would take 30 February for 2 March, and a time that the clocks skip in spring for an hour later. */
export function requireRealDate(date: string, { site: { timezone } }: AbilityContext): void {
  const isSkipped = () => !hasZone(date) && timezone?.includes('/') && !occursIn(timezone, date);
  const fault = !exists(date)
    ? 'does not exist'
    : isSkipped() && `is skipped when the clocks change in ${timezone}`;
  if (fault)
    throw invalid(
      `The date ${oneLine(date, 40)} ${fault}`,
      'Give a date and time such as 2030-05-01T10:00:00.',
    );
}

function exists(date: string): boolean {
  const local = date.slice(0, 19).replace(/[ t]/, 'T');
  return (
    new Date(`${local}Z`).toJSON()?.startsWith(local) === true && !/[+-](1[5-9]|[2-9]\d):\d\d$/.test(date)
  );
}

/** Whether a clock in this zone ever shows this time. It does if the offset of the day before or after leads to it. */
function occursIn(timeZone: string, date: string): boolean {
  const shownAt = (instant: number) => instantOf(new Date(instant).toLocaleString('sv', { timeZone }));
  const time = instantOf(date);
  return [time - 24 * HOUR_MS, time + 24 * HOUR_MS].some(
    (near) => shownAt(time - (shownAt(near) - near)) === time,
  );
}

/** Whether WordPress would wait for this date. One without a zone is in the site's. */
export async function isToCome(date: string, context: AbilityContext): Promise<boolean> {
  const delayMs = instantOf(date) - Date.now();
  const needsZone = !hasZone(date) && Math.abs(delayMs) < WIDEST_OFFSET_MS;
  return delayMs - (needsZone ? await siteOffsetMs(context) : 0) > LEAST_DELAY_MS;
}

/** A date, with or without a time, as the bound of a list. WordPress leaves out the bound itself, so `after` a day starts just before it. */
export function dateBound(
  field: 'after' | 'since' | 'before',
  typed: string | undefined,
): string | undefined {
  if (typed === undefined) return undefined;
  const [, day, minutes, seconds = ':00', zone = ''] = DATE_AND_TIME.exec(typed.trim()) ?? [];
  if (!exists(`${day}T${minutes ?? '00:00'}${seconds}${zone}`))
    throw new AdapterError(
      'invalid_arguments',
      `input.${field} is not a date such as 2030-05-01 or 2030-05-01T10:00:00.`,
    );
  const midnight = Date.parse(`${day}T00:00:00Z`);
  if (minutes) return `${day}T${minutes}${seconds}${zone}`;
  return new Date(midnight - (field === 'before' ? 0 : 1000)).toISOString().slice(0, 19);
}

function siteOffsetMs(context: AbilityContext): Promise<number> {
  return context.once('site offset', async () => {
    const { body } = await context.rest.request({ route: '/', query: { _fields: 'gmt_offset' } });
    return Number(asObject(body).gmt_offset ?? 0) * HOUR_MS;
  });
}
