import type { BuiltinContext } from '../../src/catalog/builtin.js';
import { AdapterError } from '../../src/util/errors.js';
import { asObject } from '../../src/util/json.js';

const HOUR_MS = 3_600_000;
/** WordPress publishes at once what is due within a minute. */
const LEAST_DELAY_MS = 60_000;

/** Refuses to schedule for a time that has come, which WordPress would take as an order to publish. */
export async function requireFutureDate(date: unknown, { rest }: BuiltinContext): Promise<void> {
  const text = typeof date === 'string' ? date.replace(' ', 'T') : '';
  const hasZone = /T.*[Z+-]/i.test(text);
  const index = hasZone ? undefined : await rest.request({ route: '/', query: { _fields: 'gmt_offset' } });
  const offsetMs = Number(asObject(index?.body).gmt_offset ?? 0) * HOUR_MS;
  if (Date.parse(hasZone ? text : `${text}Z`) - offsetMs > Date.now() + LEAST_DELAY_MS) return;
  throw new AdapterError(
    'invalid_arguments',
    'The status future needs a date to come. Nothing was changed.',
    {
      hint: 'Give such a date, or the status publish to publish it now.',
    },
  );
}
